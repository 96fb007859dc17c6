//! Decides in which order and in which pieces an operation visits its elements.
//!
//! A plan is plain data that is made from extents and strides. Nothing here knows a pointer or a
//! processor, so the kernels, the threads and any other device can all run the same plans.
//!
//! `loops` is the base: it turns the axes of any number of operands into as few loops as it can.
//! `cut` divides those loops into blocks, and the other files each plan one kind of operation.
#![forbid(unsafe_code)]

pub(crate) mod border;
pub(crate) mod boxes;
pub(crate) mod cut;
pub(crate) mod loops;
pub(crate) mod pool;
#[cfg(feature = "matmul")]
pub(crate) mod product;
pub(crate) mod reduce;
pub(crate) mod tiling;
pub(crate) mod zip;
