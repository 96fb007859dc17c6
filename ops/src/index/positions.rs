//! From an index tensor to positions on an axis.

use crate::__private::resolve_index;
use crate::{Error, Integer, Shape, TensorRef};

/// The position of each of `indices` on an axis of `extent`, in row-major order. All are checked
/// before the first is given.
pub fn positions<'a, I: Integer, X: Shape>(
    op: &'static str,
    axis: usize,
    indices: &'a TensorRef<I, X>,
    extent: usize,
) -> Result<impl Iterator<Item = usize> + Clone + use<'a, I, X>, Error> {
    let (indices, limit) = (indices.iter().map(|index| index.widen()), extent as i128);
    // A loop that never stops early is the quicker one.
    let fits = |all, index| all & (-limit..limit).contains(&index);
    if !indices.clone().fold(true, fits) {
        for index in indices.clone() {
            resolve_index(op, axis, index, extent)?;
        }
    }
    Ok(indices.map(move |index| (if index < 0 { index + limit } else { index }) as usize))
}
