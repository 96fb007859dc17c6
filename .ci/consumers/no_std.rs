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
