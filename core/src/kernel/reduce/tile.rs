//! The running results of one tile, and the loops that update them.

use super::feeder::{Accumulator, Runs};
use super::lanes::fetch_ahead;
use super::reducer::{Reducer, State};
use crate::Scalar;
use crate::kernel::vector::{vectorized, vectorized_into};
use crate::plan::reduce::TILE;
use core::mem::MaybeUninit;
use core::slice;

/// How many rows are joined in registers before the running results are updated.
const BAND: usize = 4;
/// A run shorter than this fills too little of a vector. If such runs lie end to end, several are
/// treated as one longer run.
const NARROW: usize = 16;
/// The most elements in such a combined run.
const WIDENED: usize = TILE;
/// How many results are finished between two prefetches. One within the loop would keep it from
/// vectorizing.
const GROUP: usize = 128;
/// The processor's own prefetching keeps up with rows that are longer than this.
const PREFETCHED_ROW: usize = 256;

#[allow(missing_debug_implementations, reason = "it cannot be named outside")]
pub struct Tile<T: Scalar, R: Reducer<T>> {
    /// The first `len` of each are initialized.
    values: [MaybeUninit<R::Value>; TILE],
    extras: [MaybeUninit<R::Extra>; TILE],
    len: usize,
    /// How many elements go into each result.
    count: usize,
    /// The first sum that did not fit its result.
    pub(super) overflow: Option<i128>,
}

/// A borrowed range of a tile's running results.
struct States<'a, T: Scalar, R: Reducer<T>> {
    values: &'a mut [R::Value],
    extras: &'a mut [R::Extra],
}

impl<T: Scalar, R: Reducer<T>> States<'_, T, R> {
    #[inline(always)]
    fn get(&self, index: usize) -> State<T, R> {
        let extra = if R::USES_EXTRA {
            self.extras[index]
        } else {
            R::Extra::default()
        };
        (self.values[index], extra)
    }

    #[inline(always)]
    fn set(&mut self, index: usize, (value, extra): State<T, R>) {
        self.values[index] = value;
        if R::USES_EXTRA {
            self.extras[index] = extra;
        }
    }

    #[inline(always)]
    fn merge(&mut self, index: usize, state: State<T, R>) {
        self.set(index, R::merge(self.get(index), state));
    }
}

impl<T: Scalar, R: Reducer<T>> Tile<T, R> {
    /// A tile whose results will each have `count` elements.
    #[inline(always)]
    pub(super) fn new(count: usize) -> Self {
        Self {
            values: [const { MaybeUninit::uninit() }; TILE],
            extras: [const { MaybeUninit::uninit() }; TILE],
            len: 0,
            count,
            overflow: None,
        }
    }

    #[inline(always)]
    fn states(&mut self, first: usize, len: usize) -> States<'_, T, R> {
        let extras = if R::USES_EXTRA {
            first..first + len
        } else {
            0..0
        };
        assert!(first + len <= self.len);
        // SAFETY: `reset` has initialized the values, and the extras if they are used.
        unsafe {
            States {
                values: self.values[first..][..len].assume_init_mut(),
                extras: self.extras[extras].assume_init_mut(),
            }
        }
    }

    /// Merges `next`, which holds the results of the next slab of the same tile, into these
    /// results.
    pub(crate) fn absorb(&mut self, next: &mut Self) {
        let len = self.len;
        let (mut states, next) = (self.states(0, len), next.states(0, len));
        for index in 0..len {
            states.merge(index, next.get(index));
        }
    }

    /// Writes the result of `state(i)` to each `out[i]`, and returns the first sum that does not fit.
    /// `fetch` is called with the first index of each [`GROUP`] of results.
    #[inline(always)]
    fn write(
        out: &mut [MaybeUninit<R::Output>],
        count: usize,
        fetch: impl Fn(usize),
        state: impl Fn(usize) -> State<T, R>,
    ) -> Option<i128> {
        let all_fit = vectorized_into(
            &mut *out,
            #[inline(always)]
            |out| {
                let mut all_fit = true;
                for (number, group) in out.chunks_mut(GROUP).enumerate() {
                    fetch(number * GROUP);
                    for (index, slot) in group.iter_mut().enumerate() {
                        let result = R::finish(state(number * GROUP + index), count);
                        all_fit &= result.is_ok();
                        slot.write(result.unwrap_or_default());
                    }
                }
                all_fit
            },
        );
        if all_fit {
            return None;
        }
        (0..out.len()).find_map(|index| R::finish(state(index), count).err())
    }

    /// # Safety
    ///
    /// As for [`Accumulator::pixels`], with runs of `CHANNELS` elements.
    unsafe fn pixels_of<const CHANNELS: usize>(
        runs: &Runs,
        out: &mut [MaybeUninit<R::Output>],
    ) -> Option<i128> {
        let (first, position, step) =
            (runs.first.cast::<[T; CHANNELS]>(), runs.position, runs.step);
        // SAFETY: there is a run for each result, and they follow each other.
        let pixel = move |index| unsafe { first.add(index).read() };
        Self::write(
            out,
            CHANNELS,
            #[inline(always)]
            move |index| fetch_ahead(first.wrapping_add(index), GROUP),
            #[inline(always)]
            move |index| R::of_few(&pixel(index), position, step),
        )
    }
}

/// Adds `count` rows to `states`, which has one state for each column. The first row has the
/// position `position`, and each further row's is `step` higher.
///
/// # Safety
///
/// Row `k` starts at `first + k * pitch`, and has an initialized element for each state.
#[inline(never)]
unsafe fn add_rows<T: Scalar, R: Reducer<T>>(
    states: States<T, R>,
    (first, pitch, count): (*const T, isize, usize),
    positions: (usize, usize),
) {
    let (States { values, extras }, rows) = (states, (first, pitch, count));
    // SAFETY: the caller's guarantees are passed on.
    unsafe {
        if const { R::OF_ROWS.is_some() } {
            R::OF_ROWS.expect("there is one")(values, extras, rows, positions);
        } else {
            const { assert!(R::OF_ROWS.is_some() || !R::NEEDS_POSITIONS) };
            add_bands::<T, R>(values, extras, rows);
        }
    }
}

/// # Safety
///
/// As for [`add_rows`].
#[inline]
unsafe fn add_bands<T: Scalar, R: Reducer<T>>(
    values: &mut [R::Value],
    extras: &mut [R::Extra],
    (first, pitch, count): (*const T, isize, usize),
) {
    /// # Safety
    /// As above, for `ROWS` rows.
    #[inline(always)]
    unsafe fn add_band<T: Scalar, R: Reducer<T>, const ROWS: usize>(
        values: &mut [R::Value],
        extras: &mut [R::Extra],
        (first, pitch): (*const T, isize),
    ) {
        let len = values.len();
        let extras = if R::USES_EXTRA {
            &mut extras[..len]
        } else {
            extras
        };
        let mut states = States::<T, R> { values, extras };
        for col in 0..len {
            let mut xs = [T::default(); ROWS];
            for (row, x) in xs.iter_mut().enumerate() {
                // SAFETY: the caller guarantees that each of the `ROWS` rows has `len` initialized,
                // aligned elements.
                *x = unsafe { first.offset(pitch * row.cast_signed()).add(col).read() };
            }
            states.set(col, R::then(states.get(col), R::of_few(&xs, 0, 0)));
        }
    }
    // When short rows lie end to end and are read several at a time, the processor does not
    // recognize the accesses as one stream. So we prefetch for it.
    let follow_on =
        pitch == values.len().cast_signed() && values.len() <= PREFETCHED_ROW && count >= 512;
    vectorized_into(
        values,
        #[inline(always)]
        move |values| {
            let mut row = 0;
            while row < count {
                if follow_on {
                    fetch_ahead(first.wrapping_add(row * values.len()), BAND * values.len());
                }
                let rows = (first.wrapping_offset(pitch * row.cast_signed()), pitch);
                // SAFETY: the caller guarantees that each of the `count` rows has an element for
                // each result, and so many rows remain.
                row += unsafe {
                    if count - row >= BAND {
                        add_band::<T, R, BAND>(values, extras, rows);
                        BAND
                    } else {
                        add_band::<T, R, 1>(values, extras, rows);
                        1
                    }
                };
            }
        },
    );
}

impl<T: Scalar, R: Reducer<T>> Accumulator for Tile<T, R> {
    fn reset(&mut self, len: usize) {
        let (value, extra) = R::start();
        self.values[..len].fill(MaybeUninit::new(value));
        if R::USES_EXTRA {
            self.extras[..len].fill(MaybeUninit::new(extra));
        }
        self.len = len;
    }

    unsafe fn along(&mut self, runs: &Runs) {
        let (runs, mut states) = (*runs, self.states(0, self.len));
        debug_assert!(runs.len > 0 && runs.first.cast::<T>().is_aligned());
        vectorized(
            #[inline(always)]
            move || {
                let mut at = [runs.result.cast_signed(), runs.position.cast_signed(), 0];
                for _ in 0..runs.rows.extent {
                    let [result, position, element] = at;
                    // SAFETY: the caller guarantees that each run is `runs.len` initialized,
                    // aligned elements of `T`.
                    let run = unsafe {
                        slice::from_raw_parts(runs.first.cast::<T>().offset(element), runs.len)
                    };
                    states.merge(
                        result.cast_unsigned(),
                        R::of_many(run, position.cast_unsigned(), runs.step),
                    );
                    at = runs.rows.advance(at, 1);
                }
            },
        );
    }

    unsafe fn across(&mut self, runs: &Runs) {
        let Runs {
            len,
            result,
            position,
            rows,
            ..
        } = *runs;
        let (first, [_, step, pitch], mut done) = (runs.first.cast::<T>(), rows.strides, 0);
        debug_assert!(first.is_aligned() && rows.strides[0] == 0 && matches!(step, 0 | 1));
        if let (Some(of_pairs), 2) = (R::OF_PAIRS, len) {
            // SAFETY: these are the caller's rows, of two elements each.
            let [left, right] = unsafe { of_pairs(first, pitch, rows.extent) };
            let mut states = self.states(result, 2);
            states.merge(0, left);
            return states.merge(1, right);
        }
        if len < NARROW && pitch == len.cast_signed() && rows.extent * len >= 512 {
            // The rows are short and lie end to end, so treat `together` of them as one wide row,
            // with a temporary result for each of its columns. Wider rows are faster to read, but
            // leave more temporary results to merge one by one at the end.
            let together = (WIDENED / len).min(rows.extent / 64).max(32 / len).max(8) / 8 * 8;
            let (width, count) = (together * len, rows.extent / together);
            let mut wide = Self::new(self.count);
            wide.reset(width);
            let wide_rows = (first, width.cast_signed(), count);
            // SAFETY: these are the first of the caller's rows.
            unsafe { add_rows(wide.states(0, width), wide_rows, (position, together)) };
            let (mut states, wide) = (self.states(result, len), wide.states(0, width));
            for row in 0..together {
                for col in 0..len {
                    states.merge(col, R::shifted(wide.get(row * len + col), row));
                }
            }
            done = count * together;
        }
        let rest = (
            first.wrapping_offset(pitch * done.cast_signed()),
            pitch,
            rows.extent - done,
        );
        // SAFETY: these are the rest of the caller's rows.
        unsafe { add_rows(self.states(result, len), rest, (position + done, 1)) };
    }

    unsafe fn pixels(&mut self, runs: &Runs, out: *mut u8) {
        debug_assert!(
            runs.len == self.count && runs.rows.strides == [1, 0, runs.len.cast_signed()]
        );
        // SAFETY: the caller guarantees that the runs are initialized elements that lie end to end,
        // and that `out` is aligned and has room for all the results of the tile.
        let overflow = unsafe {
            let out = slice::from_raw_parts_mut(
                out.cast::<MaybeUninit<R::Output>>().add(runs.result),
                runs.rows.extent,
            );
            match runs.len {
                1 => Self::pixels_of::<1>(runs, out),
                2 => Self::pixels_of::<2>(runs, out),
                3 => Self::pixels_of::<3>(runs, out),
                _ => Self::pixels_of::<4>(runs, out),
            }
        };
        self.overflow = self.overflow.or(overflow);
    }

    unsafe fn finish(&mut self, out: *mut u8) {
        let (len, count) = (self.len, self.count);
        // SAFETY: the caller guarantees that `out` is aligned, and has room for the tile's `len`
        // results.
        let out = unsafe { slice::from_raw_parts_mut(out.cast(), len) };
        let States { values, extras } = self.states(0, len);
        let (values, extras) = (values.as_ptr(), extras.as_ptr());
        // SAFETY: there are `len` values, and as many extras if they are used.
        let state = move |index| unsafe {
            let extra = if R::USES_EXTRA {
                extras.add(index).read()
            } else {
                R::Extra::default()
            };
            (values.add(index).read(), extra)
        };
        self.overflow = self.overflow.or(Self::write(out, count, |_| (), state));
    }
}
