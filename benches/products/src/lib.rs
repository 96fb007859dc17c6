//! The timing, the limits and the tables of the other benchmarks, without their many peers to build.

#[path = "../../src/limit.rs"]
pub mod limit;
#[path = "../../src/one_pass.rs"]
pub mod one_pass;
#[path = "../../src/table.rs"]
pub mod table;
#[path = "../../src/timing.rs"]
pub mod timing;

use rankwise::{IntoExtents, prelude::*};

/// Small whole numbers, whose sums of products are exact in any order and in any float type.
pub fn whole_numbers<S: Shape>(extents: impl IntoExtents<S>) -> Tensor<f32, S> {
    let mut state = 1_u32;
    Tensor::from_fn(extents, |_| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 29) as f32 - 4.0
    })
}
