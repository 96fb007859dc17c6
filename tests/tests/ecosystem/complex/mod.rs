//! Complex numbers as elements.

mod elementwise;
mod files;
mod printing;
mod products;
mod recorded;
mod sums;

use num_complex::{Complex, Complex32};
use rankwise::{Float, IntoExtents, prelude::*};

const fn c(re: f32, im: f32) -> Complex32 {
    Complex32::new(re, im)
}

/// Numbers whose parts are small integers, so that their sums and products are exact in any order.
fn whole<F: Float, S: Shape>(extents: impl IntoExtents<S>) -> Tensor<Complex<F>, S> {
    let mut state = 1_u32;
    let mut next = move || {
        state = state.wrapping_mul(747_796_405).wrapping_add(1);
        F::cast((state >> 29) as i8 - 3)
    };
    Tensor::from_fn(extents, |_| Complex::new(next(), next()))
}
