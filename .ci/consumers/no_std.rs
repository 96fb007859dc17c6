//! Does not compile if anything links `std`, which has a panic handler of its own.
#![no_std]

use rankwise::prelude::*;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}

pub fn patch(frame: View<u8, shape![48, 64, 3]>, y: usize) -> Tensor<u8, shape![10, 10, 3]> {
    frame
        .slice(t![y..+8, ..8, ::-1])
        .pad(pad![1, 1, 0], PadMode::Reflect)
}

/// Zips and reductions are generic, so only a program that uses them has their machine code.
pub fn brightest(frame: View<u8, shape![48, 64, 3]>, gains: View<f32, shape![3]>) -> (usize, f32) {
    let scaled = frame.cast::<f32>() * gains;
    (scaled.argmax(), scaled.sum())
}

#[cfg(feature = "matmul")]
pub fn project(
    x: View<f32, shape![2, 4, 8]>,
    w: View<f32, shape![8, 3]>,
) -> Tensor<f32, shape![2, 4, 3]> {
    x.matmul(&w) + einsum!(x, w, "b s i, i o -> b s o")
}
