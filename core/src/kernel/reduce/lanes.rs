//! A fold over floats that vectorizes, though their arithmetic is not associative.

use crate::kernel::vector::prefetch_far;
use crate::plan::loops::CACHE_LINE;

/// Independent partial results, which let a loop over floats vectorize and hide its latency.
pub const LANES: usize = 32;

/// Joins `lift` of each element, in an order that suits vectors and is the same on every processor.
/// Joining `start` changes nothing.
#[inline(always)]
pub fn fold_lanes<T: Copy, A: Copy>(
    xs: &[T],
    start: A,
    lift: impl Fn(T) -> A,
    join: impl Fn(A, A) -> A,
) -> A {
    const FEW: usize = LANES / 4;
    let mut few = [start; FEW];
    let (blocks, rest) = xs.as_chunks::<LANES>();
    if !blocks.is_empty() {
        let mut lanes = [start; LANES];
        for block in blocks {
            fetch_ahead(block.as_ptr(), LANES);
            for lane in 0..LANES {
                lanes[lane] = join(lanes[lane], lift(block[lane]));
            }
        }
        for lane in 0..FEW {
            let half = |first: usize| join(lanes[first + lane], lanes[first + FEW + lane]);
            few[lane] = join(half(0), half(2 * FEW));
        }
        // If the compiler saw the last steps, which are narrow, it would make the loop as narrow.
        few = core::hint::black_box(few);
    }
    let (blocks, rest) = rest.as_chunks::<FEW>();
    for block in blocks {
        for lane in 0..FEW {
            few[lane] = join(few[lane], lift(block[lane]));
        }
    }
    let mut last = start;
    for &x in rest {
        last = join(last, lift(x));
    }
    let pair = |lane: usize| join(few[lane], few[lane + FEW / 2]);
    join(join(join(pair(0), pair(2)), join(pair(1), pair(3))), last)
}

/// Asks for the `len` elements a page on from `first`, where the processor does not look by itself.
#[inline(always)]
pub fn fetch_ahead<T>(first: *const T, len: usize) {
    for line in 0..(len * size_of::<T>()).div_ceil(CACHE_LINE) {
        prefetch_far(first.cast::<u8>().wrapping_add(4096 + line * CACHE_LINE));
    }
}
