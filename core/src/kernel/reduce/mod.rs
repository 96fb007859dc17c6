//! Reductions along any axes.
//!
//! A `Reducer` says what one kind of reduction does with its elements. A `Tile` holds up to 1,024
//! running results, and has the loops that vectorize. The `Feeder` follows the plan, and hands the
//! tile contiguous runs of elements. It does not know the element type, and so is compiled only
//! once. A `ReduceJob` ties the three together.
//!
//! Small windows take another way: `pool` follows their plan, and `passes` has their loop.
//!
//! [The plan](crate::plan::reduce) defines the terms tile and slab.

mod feeder;
pub(crate) mod job;
mod lanes;
#[cfg(feature = "complex")]
pub(crate) mod pairs;
pub(crate) mod passes;
pub(crate) mod pool;
mod positions;
pub(crate) mod reducer;
pub(crate) mod tile;
mod total;
