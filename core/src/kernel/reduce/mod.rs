//! Reductions along any axes.
//!
//! A `reducer` says what one reduction does with its elements. A `tile` holds the running results
//! of a reducer, and has the loops that vectorize. The `feeder` follows the plan and hands it
//! contiguous runs; it knows no element type, and so is compiled once. `job` ties them together.

mod feeder;
pub(crate) mod job;
mod lanes;
pub(crate) mod reducer;
pub(crate) mod tile;
mod total;
