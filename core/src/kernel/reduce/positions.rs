//! Finds where the largest element is if `MAX`, and the smallest if not.
//!
//! Beside each best value so far, these loops keep a *mark*: the number of the row that it came from.
//! A mark is as wide as an element, so that one comparison of vectors serves both. They ignore NaN,
//! which makes that comparison one instruction, and look again only if they have met one.

use super::lanes::fetch_ahead;
use crate::kernel::vector::vectorized_into;
use crate::plan::reduce::TILE;
use crate::{Number, Scalar};
use core::hint::{black_box, select_unpredictable};
use core::mem::MaybeUninit;
use core::ops::{BitOr, BitXor};

/// How many rows are compared in registers before the best values are updated.
const BAND: usize = 4;
/// The most rows that marks of any width can count, in whole bands.
const MARKED_ROWS: usize = u8::MAX as usize / BAND * BAND;

trait Mark: Number + Ord + BitOr<Output = Self> + BitXor<Output = Self> {}
impl<M: Number + Ord + BitOr<Output = M> + BitXor<Output = M>> Mark for M {}

#[inline(always)]
pub(super) fn is_nan<T: Scalar>(x: T) -> bool {
    x.partial_cmp(&x).is_none()
}

/// The better of `best` and `x`, with its mark. A tie or a NaN on either side keeps `best`.
#[inline(always)]
fn keep<T: Scalar, const MAX: bool, M>(best: (T, M), x: (T, M)) -> (T, M) {
    let is_better = if MAX { x.0 > best.0 } else { x.0 < best.0 };
    (
        select_unpredictable(is_better, x.0, best.0),
        select_unpredictable(is_better, x.1, best.1),
    )
}

/// A mark with all its bits set if `flag` is, as a comparison of vectors gives it.
#[inline(always)]
fn mask<M: Mark>(flag: bool) -> M {
    (-i64::from(flag)).cast_to()
}

/// The first best element of a slice that is not empty, or its first NaN, with its index.
#[inline(always)]
pub(super) fn in_slice<T: Scalar, const MAX: bool>(xs: &[T]) -> (T, usize) {
    let found = if const { size_of::<T>() == 1 } {
        by_lanes::<T, MAX, u8, u16, 32>(xs)
    } else if const { size_of::<T>() == 2 } {
        by_lanes::<T, MAX, u16, u16, 32>(xs)
    } else if const { size_of::<T>() == 4 } {
        by_lanes::<T, MAX, u32, u32, 32>(xs)
    } else {
        by_lanes::<T, MAX, u64, u32, 16>(xs)
    };
    match found {
        Some(found) => found,
        None => first_nan(xs),
    }
}

/// Does [`in_slice`] in rows of `LANES` elements, unless there is a NaN. `I` holds an index within
/// a block.
#[inline(always)]
fn by_lanes<T: Scalar, const MAX: bool, M: Mark, I: Mark, const LANES: usize>(
    xs: &[T],
) -> Option<(T, usize)> {
    let (mut best, mut start) = ((xs[0], 0), 0);
    if xs.len() < LANES {
        let mut has_nan = false;
        for (index, &x) in xs.iter().enumerate() {
            (best, has_nan) = (keep::<T, MAX, _>(best, (x, index)), has_nan | is_nan(x));
        }
        return (!has_nan).then_some(best);
    }
    while start < xs.len() {
        // A last block that is too short for the lanes begins earlier.
        start = start.min(xs.len() - LANES);
        let block = &xs[start..xs.len().min(start + MARKED_ROWS * LANES)];
        let (value, index) = in_block::<T, MAX, M, I, LANES>(block)?;
        best = keep::<T, MAX, _>(best, (value, start + index));
        start += block.len();
    }
    Some(best)
}

#[cold]
fn first_nan<T: Scalar>(xs: &[T]) -> (T, usize) {
    let index = xs.iter().take_while(|&&x| !is_nan(x)).count();
    (xs[index], index)
}

/// The first best of 1 to [`MARKED_ROWS`] rows of `LANES` elements and its index, unless there is a
/// NaN. A last row that is too short is moved back, and overlaps the one before.
#[inline(always)]
fn in_block<T: Scalar, const MAX: bool, M: Mark, I: Mark, const LANES: usize>(
    xs: &[T],
) -> Option<(T, usize)> {
    #[repr(align(32))]
    struct Aligned<A>(A);
    let (rows, rest) = xs.as_chunks::<LANES>();
    let (mut best, mut marks, mut nans) = (rows[0], [M::default(); LANES], [M::default(); LANES]);
    for (number, row) in rows.iter().enumerate() {
        fetch_ahead(row.as_ptr(), LANES);
        add_row::<T, MAX, M, LANES>((&mut best, &mut marks, &mut nans), row, number);
    }
    let last = xs.last_chunk().expect("there is a row");
    add_row::<T, MAX, M, LANES>((&mut best, &mut marks, &mut nans), last, rows.len());
    // If the compiler could see the last steps from the loop, it would narrow its vectors.
    let Aligned(best) = black_box(Aligned(best));
    let Aligned(marks) = black_box(Aligned(marks));
    let Aligned(nans) = black_box(Aligned(nans));
    let (mut winners, mut width) = (best, LANES / 2);
    while width > 0 {
        for lane in 0..width {
            winners[lane] = keep::<T, MAX, ()>((winners[lane], ()), (winners[lane + width], ())).0;
        }
        width /= 2;
    }
    let (mut indices, as_index) = ([I::default(); LANES], |n: usize| (n as u64).cast_to::<I>());
    for lane in 0..LANES {
        let index = marks[lane].cast_to::<I>() * as_index(LANES) + as_index(lane);
        indices[lane] = index | mask(best[lane] != winners[0]);
    }
    let Aligned(indices) = black_box(Aligned(indices));
    let mut index = indices
        .into_iter()
        .fold(mask(true), I::min)
        .cast_to::<u32>() as usize;
    if index >= rows.len() * LANES {
        index -= LANES - rest.len();
    }
    let any_nan = nans[..LANES / 2]
        .iter()
        .fold(M::default(), |any, &nan| any | nan);
    (any_nan == M::default()).then_some((winners[0], index))
}

/// Adds the row with this `number` to the lanes. Each of the first half of `nans` serves two lanes.
#[inline(always)]
fn add_row<T: Scalar, const MAX: bool, M: Mark, const LANES: usize>(
    (best, marks, nans): (&mut [T; LANES], &mut [M; LANES], &mut [M; LANES]),
    row: &[T; LANES],
    number: usize,
) {
    let mark = (number as u64).cast_to();
    for lane in 0..LANES {
        (best[lane], marks[lane]) = keep::<T, MAX, M>((best[lane], marks[lane]), (row[lane], mark));
    }
    for lane in 0..LANES / 2 {
        nans[lane] = nans[lane] | mask(is_nan(row[lane]) | is_nan(row[lane + LANES / 2]));
    }
}

/// Adds `count` rows to the best `values` of each column and their `positions`. The first row has
/// the position `position`, and each further row's is `step` higher.
///
/// # Safety
///
/// Row `k` starts at `first + k * pitch`, and has an initialized element for each value.
pub(super) unsafe fn in_rows<T: Scalar, const MAX: bool>(
    values: &mut [T],
    positions: &mut [usize],
    (first, pitch, count): (*const T, isize, usize),
    (position, step): (usize, usize),
) {
    for done in (0..count).step_by(MARKED_ROWS) {
        let first = first.wrapping_offset(pitch * done.cast_signed());
        let rows = (first, pitch, MARKED_ROWS.min(count - done));
        let numbers = (position + done * step, step);
        let mark_rows = if const { size_of::<T>() == 1 } {
            mark_rows::<T, MAX, u8>
        } else if const { size_of::<T>() == 2 } {
            mark_rows::<T, MAX, u16>
        } else if const { size_of::<T>() == 4 } {
            mark_rows::<T, MAX, u32>
        } else {
            mark_rows::<T, MAX, u64>
        };
        // SAFETY: these are some of the caller's rows.
        let has_nan = unsafe { mark_rows(values, positions, rows, numbers) };
        for row in 0..if has_nan { rows.2 } else { 0 } {
            // SAFETY: this is one of the caller's rows.
            let xs = unsafe {
                core::slice::from_raw_parts(first.offset(pitch * row.cast_signed()), values.len())
            };
            for ((value, position), &x) in values.iter_mut().zip(&mut *positions).zip(xs) {
                let is_first = is_nan(x) & !is_nan(*value);
                *value = select_unpredictable(is_first, x, *value);
                *position = select_unpredictable(is_first, numbers.0 + row * step, *position);
            }
        }
    }
}

/// Does [`in_rows`] for the numbers among 1 to [`MARKED_ROWS`] rows, and returns whether it met a NaN.
///
/// # Safety
///
/// As for `in_rows`.
unsafe fn mark_rows<T: Scalar, const MAX: bool, M: Mark>(
    values: &mut [T],
    positions: &mut [usize],
    (first, pitch, count): (*const T, isize, usize),
    (position, step): (usize, usize),
) -> bool {
    vectorized_into(
        values,
        #[inline(always)]
        move |values| {
            let len = values.len();
            let mut marks = [MaybeUninit::uninit(); TILE];
            marks[..len].fill(MaybeUninit::new(M::default()));
            // SAFETY: these have just been written.
            let marks = unsafe { marks[..len].assume_init_mut() };
            // If the compiler sees that a value may be written back unchanged, it uses a masked
            // store, which is several times slower on AMD processors. A hidden 0 prevents that.
            let (zero, mut nans) = (black_box(M::default()), M::default());
            for band in 0..count.div_ceil(BAND) {
                // A last band that is too short repeats its last row, which then only ties.
                let (mut rows, mut numbers) = ([first; BAND], [zero; BAND]);
                for nth in 0..BAND {
                    let row = (band * BAND + nth).min(count - 1);
                    rows[nth] = first.wrapping_offset(pitch * row.cast_signed());
                    numbers[nth] = (row as u64 + 1).cast_to();
                }
                for col in 0..len {
                    let (mut best, mut has_nan) = ((values[col], marks[col] ^ zero), false);
                    for nth in 0..BAND {
                        // SAFETY: the caller guarantees that each row has `len` elements.
                        let x = unsafe { rows[nth].add(col).read() };
                        best = keep::<T, MAX, M>(best, (x, numbers[nth]));
                        has_nan |= is_nan(x);
                    }
                    (values[col], marks[col]) = best;
                    nans = nans | has_nan.cast_to();
                }
            }
            let (zero, step) = (zero.cast_to::<u64>() as usize, step as u32);
            for (old, mark) in positions.iter_mut().zip(marks) {
                let offset = mark.cast_to::<u32>().wrapping_sub(1).wrapping_mul(step);
                let new = position.wrapping_add(offset as usize);
                *old = select_unpredictable(*mark == M::default(), *old ^ zero, new);
            }
            nans != M::default()
        },
    )
}
