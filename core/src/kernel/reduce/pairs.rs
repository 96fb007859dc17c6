//! Sums of the parts of complex numbers, which lie in pairs.

use super::lanes::fetch_ahead;
use super::reducer::{OfPairs, Reducer};
use crate::Float;
use crate::element::Total;
use crate::kernel::vector::vectorized;
use core::hint::black_box;

/// The sum of floats, or their mean if `MEAN`, with a loop for pairs.
#[derive(Clone, Copy, Debug)]
pub enum PartSum<const MEAN: bool> {}

impl<F: Float, const MEAN: bool> Reducer<F> for PartSum<MEAN> {
    type Value = f64;
    type Extra = f64;
    type Output = F;

    const USES_EXTRA: bool = size_of::<F>() >= f64::TWO_WORDS_FROM;
    const OF_PAIRS: Option<OfPairs<F, Self>> = Some(of_pairs);

    #[inline(always)]
    fn start() -> (f64, f64) {
        (0.0, 0.0)
    }

    #[inline(always)]
    fn of_few(xs: &[F], _: usize, _: usize) -> (f64, f64) {
        f64::of_few(xs)
    }

    #[inline(always)]
    fn of_many(xs: &[F], _: usize, _: usize) -> (f64, f64) {
        f64::of_many(xs)
    }

    #[inline(always)]
    fn then(earlier: (f64, f64), later: (f64, f64)) -> (f64, f64) {
        <f64 as Total>::add::<F>(earlier, later)
    }

    #[inline(always)]
    fn finish(sum: (f64, f64), count: usize) -> Result<F, i128> {
        let sum = <f64 as Total>::to_f64::<F>(sum);
        Ok(F::cast(if MEAN { sum / count as f64 } else { sum }))
    }
}

/// The sum of each part of `count` pairs.
///
/// # Safety
/// Pair `k` starts at `first + k * pitch`, and is initialized and aligned.
unsafe fn of_pairs<F: Float>(first: *const F, pitch: isize, count: usize) -> [(f64, f64); 2] {
    vectorized(
        #[inline(always)]
        // SAFETY: the caller gives the same promise. As a constant, the pitch allows whole vectors.
        move || unsafe {
            match pitch {
                2 => in_blocks(first, 2, count),
                _ => in_blocks(first, pitch, count),
            }
        },
    )
}

/// As for a real sum, each lane adds 16 elements plainly, and the rounding error is tracked between
/// such blocks.
///
/// # Safety
/// As for [`of_pairs`].
#[inline(always)]
unsafe fn in_blocks<F: Float>(first: *const F, pitch: isize, count: usize) -> [(f64, f64); 2] {
    const LANES: usize = 8;
    const BLOCK: usize = 16 * LANES;
    let address = |index: usize| first.wrapping_offset(pitch * index.cast_signed());
    // SAFETY: `index` is below `count`, so the caller guarantees that this is a pair.
    let pair = |index: usize| unsafe { address(index).cast::<[F; 2]>().read() };
    let add = |[a, b]: [f64; 2], [c, d]: [f64; 2]| [a + c, b + d];
    let widen = |[re, im]: [F; 2]| [re.cast_to(), im.cast_to()];
    let (mut sums, mut index) = ([(0.0, 0.0); 2], 0);
    while index < count {
        let (end, mut lanes) = (count.min(index + BLOCK), [[0.0; 2]; LANES]);
        while index + LANES <= end {
            if pitch == 2 {
                fetch_ahead(address(index), 2 * LANES);
            }
            for (lane, sum) in lanes.iter_mut().enumerate() {
                *sum = add(*sum, widen(pair(index + lane)));
            }
            index += LANES;
        }
        // If the compiler could see the last steps from the loop, it would narrow its vectors.
        let lanes = black_box(lanes);
        let four = |first: usize| {
            add(
                add(lanes[first], lanes[first + 2]),
                add(lanes[first + 4], lanes[first + 6]),
            )
        };
        let rest = (index..end).fold([0.0; 2], |sum, index| add(sum, widen(pair(index))));
        let block = add(add(four(0), four(1)), rest);
        for part in 0..2 {
            sums[part] = <f64 as Total>::add::<F>(sums[part], (block[part], 0.0));
        }
        index = end;
    }
    sums
}
