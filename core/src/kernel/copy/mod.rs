//! Copies between two strided layouts.
//!
//! A `copier` plans the loops once and can then run at any addresses. Its `choice` gives the two
//! innermost loops, the `grid`, to one of the inner kernels: `runs`, `fill`, `stream`, `planes`,
//! `transpose` or `shuffle`.

mod blocks;
mod choice;
pub(super) mod copier;
mod fill;
mod grid;
pub(super) mod overlap;
mod pattern;
pub(super) mod planes;
pub(super) mod runs;
mod shuffle;
mod stream;
mod transpose;
