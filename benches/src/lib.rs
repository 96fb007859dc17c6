//! The workloads on which rankwise is measured, and the means to time them fairly.
//!
//! The programs in `src/bin/` and the criterion benchmarks share these definitions.

pub mod chart;
pub mod limit;
pub mod timing;
pub mod workload;
pub mod workloads;
