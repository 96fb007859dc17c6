//! The timing and the tables of the other benchmarks, without their many peers to build.

#[path = "../../src/table.rs"]
pub mod table;
#[path = "../../src/timing.rs"]
pub mod timing;
