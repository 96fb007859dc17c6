//! From an index tensor to positions on an axis.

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
    if !distinct.iter().fold(true, fits) {
        for index in distinct {
            resolve_index(op, axis, index.widen(), extent)?;
        }
    }
    let position = move |index: &I| from_start(index.widen(), extent) as usize;
    Ok(indices.iter().map(position))
}

/// `view` with each broadcast axis cut down to one position, so that no element repeats along it.
pub fn without_repeats<T, S: Shape>(view: View<T, S>) -> View<T, S::Erased> {
    let repeats = |axis: usize| view.strides()[axis] == 0;
    view.slice_with(|axis, extent| ..if repeats(axis) { extent.min(1) } else { extent })
}
