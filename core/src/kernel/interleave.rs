//! Makes pixels from a separate source for each channel, as a `stack` on the last axis does.

use super::contract::{Source, Target};
pub(crate) use super::copy::planes::MAX_CHANNELS;
use super::copy::planes::{join, takes};
use super::vector::Isa;
use super::zip::{Access, Sequence, Strided, for_each_row};
use crate::shape::List;

/// `dst[i][c] = channels[c][i]`, for elements of `size` bytes. The strides of `dst` count pixels.
/// Returns `false`, having written nothing, if there is no vector kernel for such pixels.
///
/// # Safety
///
/// [The contract](super#the-contract), for each channel and for the pixels of the destination.
pub(crate) unsafe fn interleave(
    size: usize,
    extents: &[usize],
    dst: Target,
    channels: &[Source],
) -> bool {
    let Some(set) = Isa::current()
        .vectors
        .filter(|_| takes(size, channels.len()))
    else {
        return false;
    };
    let operand = |ptr, strides, size, access| Strided {
        ptr,
        strides,
        size,
        align: 1,
        access,
    };
    let mut operands = List::new();
    operands.push(operand(
        dst.ptr,
        dst.strides,
        size * channels.len(),
        Access::Write,
    ));
    for channel in channels {
        operands.push(operand(
            channel.ptr.cast_mut(),
            channel.strides,
            size,
            Access::Read,
        ));
    }
    // SAFETY: the caller guarantees that each channel and the pixels of the destination meet the
    // contract. Each pointer leads to `len` pixels or elements, side by side.
    unsafe {
        for_each_row(extents, &operands, Sequence::Any, &mut |pointers, len| {
            let planes = pointers.map(<*mut u8>::cast_const);
            join(set, size, pointers[0], &planes[1..=channels.len()], len);
        });
    }
    true
}
