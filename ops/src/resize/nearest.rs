//! `Filter::Nearest`, as a gather. fast_image_resize has one too, but picks other elements than
//! Pillow does.

use crate::__ops::copy_at_into;
use crate::{DynRank, Element, Error, TensorRef};

/// Fills `target`, whose extents differ from those of `source` only on `axis`.
pub fn resample<T: Element>(
    op: &'static str,
    source: &TensorRef<T, DynRank>,
    target: &mut TensorRef<T, DynRank>,
    axis: usize,
) -> Result<(), Error> {
    let (from, to) = (source.extent(axis), target.extent(axis));
    let step = from as f64 / to as f64;
    // Pillow finds each centre by adding the step to the one before, and we must do the same. Where
    // a centre lies exactly between two elements, the rounding errors of that sum decide which is
    // picked. Multiplying would sometimes pick the other.
    let centres = core::iter::successors(Some(step / 2.0), |centre| Some(centre + step));
    let mut positions = centres.map(|centre| (centre as usize).min(from - 1));
    copy_at_into(source, op, target, (axis..axis + 1, to), &mut positions)
}
