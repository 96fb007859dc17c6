//! Runs plans on memory. This layer works with raw pointers, and does not know about tensors.
//!
//! The kernels that only move elements know them by their size alone, so they are compiled once.
//! Each is written once on the interface in `vector`, and they access memory unaligned.
//!
//! The other kernels build on `copy`. `pad`, `select` and `interleave` are made of copies. `zip`
//! and `reduce` use `stage` to copy strided elements into a contiguous buffer, where their loops
//! can vectorize.
//!
//! # The contract
//!
//! Every function here that takes a [`Source`] and a [`Target`] needs, for the extents it is given:
//!
//! - at most [`DynRank::MAX`](crate::DynRank::MAX) axes, and a stride for each;
//! - source elements that lie in one allocation, are initialized in every byte, and that nobody
//!   writes meanwhile. They may overlap each other;
//! - destination elements that lie in one allocation, overlap neither each other nor a source
//!   element, and that nobody else uses meanwhile. They may be uninitialized.
//!
//! [The layout invariant](crate::layout) gives all this for a shared and a mutable borrow of
//! elements without padding. Debug builds check as much of it as extents and strides can show.
//!
//! The strides of unit axes and of empty views are never used. In return, no byte is written that
//! is not part of a destination element, and none is read outside the span from the lowest source
//! element to the highest. The gaps in that span are only ever read by inline assembly.

mod addresses;
mod contract;
mod copy;
mod interleave;
mod pad;
mod pages;
#[cfg(feature = "matmul")]
pub(crate) mod product;
pub(crate) mod reduce;
mod select;
pub mod slabs;
mod stage;
#[cfg(test)]
mod tests;
pub mod threads;
pub(crate) mod vector;
pub(crate) mod zip;

pub(crate) use contract::{Source, Target};
pub(crate) use copy::copier::copy;
pub(crate) use copy::overlap::{SliceAt, copy_overlapping};
pub(crate) use copy::runs::move_short;
pub(crate) use interleave::{MAX_CHANNELS, interleave};
pub use pad::padder::Padding;
pub(crate) use pad::padder::pad;
pub(crate) use pages::advise_fresh;
pub(crate) use select::compress::compress;
pub(crate) use select::gather::gather;
pub(crate) use vector::vectorized;
