//! The means to time rankwise fairly, which the programs in `src/bin/` share.
//!
//! Each program keeps its own jobs, so that building one does not compile those of the others.

pub mod limit;
pub mod one_pass;
pub mod outcome;
pub mod program;
pub mod rounds;
pub mod table;
pub mod timing;
pub mod workload;
