//! From an index tensor to positions on an axis.

use crate::kernel::vectorized;
use crate::shape::{from_start, resolve_index};
use crate::{Error, Integer, Shape, Split, View};

/// Positions that can be read more than once.
pub trait Positions: Iterator<Item = usize> + Clone {}
impl<P: Iterator<Item = usize> + Clone> Positions for P {}

/// The position of each of `indices` on an axis of `extent`, in row-major order. All are checked
/// before the first is given.
pub fn positions<'a, I: Integer, X: Shape>(
    op: &'static str,
    axis: usize,
    indices: View<'a, I, X>,
    extent: usize,
) -> Result<impl Positions + use<'a, I, X>, Error> {
    let (distinct, limit) = (without_repeats(indices), extent as i128);
    // Check all the indices with a loop that has no early exit, which is faster. Only if that
    // fails, look for the first bad index to report it.
    let fits = |all, index: &I| all & (-limit..limit).contains(&index.widen());
    if !are_positions(distinct, extent) && !distinct.iter().fold(true, fits) {
        for index in distinct {
            resolve_index(op, axis, index.widen(), extent)?;
        }
    }
    let position = move |index: &I| from_start(index.widen(), extent) as usize;
    Ok(indices.iter().map(position))
}

/// A quick test that passes only if all the `indices` are in `0..extent`. It passes for the usual
/// ones, which are contiguous and fit a word.
#[inline]
fn are_positions<I: Integer>(indices: View<I, impl Shape>, extent: usize) -> bool {
    // An index that is negative sets the sign bit, and so does its distance from the last position.
    let note = move |signs: isize, index: &I| {
        let index = index.widen() as isize;
        signs | index | (extent.cast_signed() - 1).wrapping_sub(index)
    };
    size_of::<I>() <= size_of::<isize>()
        && indices.as_slice().is_some_and(|indices| {
            vectorized(
                #[inline(always)]
                || indices.iter().fold(0, note) >= 0,
            )
        })
}

/// `view` with each broadcast axis cut down to one position, so that no element repeats along it.
pub fn without_repeats<T, S: Shape>(view: View<T, S>) -> View<T, S::Erased> {
    let repeats = |axis: usize| view.strides()[axis] == 0;
    view.slice_with(|axis, extent| ..if repeats(axis) { extent.min(1) } else { extent })
}

/// The element that `view` repeats at every position, if it is broadcast from one.
#[inline]
pub fn only_value<T: Copy, S: Shape>(view: View<T, S>) -> Option<T> {
    let mut distinct = without_repeats(view).into_iter();
    distinct.next().filter(|_| distinct.len() == 0).copied()
}
