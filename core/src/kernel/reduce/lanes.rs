//! A fold over floats that vectorizes. The compiler may not reorder arithmetic on floats by itself,
//! so the fold is written in an order that suits vectors.

use crate::kernel::vector::prefetch_far;
use crate::plan::loops::CACHE_LINE;

/// How many partial results are kept. They do not depend on each other, so the processor can update
/// them with vectors and work on several vectors at once.
pub const LANES: usize = 32;

/// Applies `lift` to each element, and combines the values with `join`. The order is the same on
/// every processor, so the rounding is too. `start` must be the identity of `join`.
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
        // The last steps below work on only a few values. If the compiler could see them from here,
        // it would use vectors that narrow for the main loop too.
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

/// Prefetches the `len` elements that lie one page after `first`. The processor's own prefetcher
/// stops at the end of a page.
#[inline(always)]
pub fn fetch_ahead<T>(first: *const T, len: usize) {
    for line in 0..(len * size_of::<T>()).div_ceil(CACHE_LINE) {
        prefetch_far(first.cast::<u8>().wrapping_add(4096 + line * CACHE_LINE));
    }
}
