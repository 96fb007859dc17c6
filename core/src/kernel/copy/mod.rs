//! Copies between two strided layouts.
//!
//! A `Copier` plans the loops once, and can then run them at any addresses. The two innermost loops
//! are the `Grid`. `Choice` picks one of the inner kernels to copy it: `runs`, `fill`, `stream`,
//! `planes`, `transpose`, `shuffle` or `spread`.
//!
//! # Adding a kernel
//!
//! 1. Find a workload in `benches/src/bin/scoreboard/workloads/` that is slower than it should be,
//!    and profile it.
//! 2. Add a file here with two functions. `fits` says which grids the kernel can take, and the
//!    unsafe `copy` copies one. `fill.rs` is a short example. The kernel must keep to the safety
//!    contract at the top of `core/src/kernel/mod.rs`, and should check what it assumes with
//!    `debug_assert!`.
//! 3. First try a plain loop with constant extents inside `with_vectors!`, since the compiler often
//!    vectorizes that. If it does not, use the methods of the trait `Vectors`. Never call one
//!    processor's intrinsics from a kernel.
//! 4. Add the kernel to the enum `InnerKernel`, and pick it in `Choice::choose`. Base the choice on
//!    the length of a run and on the strides, never on one particular shape. Do not pick a kernel
//!    that moves bytes through vectors for `Usage::Untyped`, because those elements may hold
//!    padding or pointers.
//! 5. Add layouts that reach the kernel to the tests in `core/src/kernel/tests/`. Then run the
//!    soundness tests and the benchmarks.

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
