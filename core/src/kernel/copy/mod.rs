//! Copies between two strided layouts.
//!
//! A `Copier` plans the loops once, and can then run them at any addresses. The two innermost loops
//! are the `Grid`. `Choice` picks one of the inner kernels to copy it: `runs`, `fill`, `stream`,
//! `planes`, `transpose`, `shuffle` or `spread`.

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
mod spread;
mod stream;
mod transpose;
