//! Moves elements: pointers and a plan, no tensors.
//!
//! The kernels know an element only by its size, so they are compiled once, and they access
//! memory unaligned.
//!
//! A copy goes through `plan`, which sorts and merges the axes, and `inner`, which picks a kernel
//! for the first of them: `moves`, `fill`, or one of `avx2`. `tiling` and `walk` run the loops
//! around it. `small` spares a few short runs all that. `pad`, `gather`, `overlap` and `zip` are
//! built from plans.
//!
//! # The contract
//!
//! Every function here that takes a [`Source`] and a [`Target`] needs, for the extents it is given:
//!
//! - at most [`MAX_RANK`] axes, and a stride for each;
//! - source elements that lie in one allocation, are initialized in every byte, and that nobody
//!   writes meanwhile. They may overlap each other;
//! - destination elements that lie in one allocation, overlap neither each other nor a source
//!   element, and that nobody else uses meanwhile. They may be uninitialized.
//!
//! [The layout invariant](crate::layout) gives all this for a shared and a mutable borrow of
//! elements without padding.
//!
//! The strides of unit axes and of empty views are never used. In return, no byte is written that
//! is not part of a destination element, and none is read outside the span from the lowest source
//! element to the highest. The gaps in that span are only ever read by inline assembly.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod axes;
mod compress;
mod fill;
mod gather;
mod inner;
mod moves;
mod overlap;
mod pad;
mod pages;
mod path;
mod plan;
mod regions;
mod segments;
mod small;
#[cfg(test)]
mod tests;
mod tiling;
mod walk;
pub(crate) mod zip;

pub(crate) use compress::compress;
pub(crate) use gather::gather;
pub(crate) use moves::move_short;
pub(crate) use overlap::{Place, copy_overlapping};
pub(crate) use pad::{Border, pad};
pub(crate) use pages::advise_fresh;
#[cfg(feature = "std")]
pub use path::with_portable_kernels;
pub(crate) use path::{Path, vectorized};
pub(crate) use plan::{Plan, copy};
pub use segments::{Segment, Window};

/// The most axes that a kernel takes.
const MAX_RANK: usize = crate::DynRank::MAX;

/// Elements to read.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    /// The element at index 0.
    pub ptr: *const u8,
    /// In elements.
    pub strides: &'a [isize],
}

/// Elements to write.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    /// The element at index 0.
    pub ptr: *mut u8,
    /// In elements.
    pub strides: &'a [isize],
}
