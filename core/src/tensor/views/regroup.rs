//! The views that `einsum!` takes of its operands.

use crate::tensor::raw::Raw;
use crate::{DynRank, Error, View};

/// The view of `extents` in which each axis of `view` follows the new axis at `place(axis)`. This
/// permutes, takes diagonals and broadcasts. An axis with no place must have the extent 1.
pub fn regroup<'a, T>(
    op: &'static str,
    view: View<'a, T, DynRank>,
    extents: &[usize],
    place: &dyn Fn(usize) -> Option<usize>,
) -> Result<View<'a, T, DynRank>, Error> {
    let Raw { ptr, layout } = view.raw;
    let layout = layout.regroup(op, extents, place)?;
    // SAFETY: regrouping keeps rules 1 and 2, and the borrow is shared.
    Ok(unsafe { View::new(Raw { ptr, layout }) })
}

/// The real part of each element. For a real type that is the same view, under the type that says so.
#[cfg(feature = "half")]
pub fn real_parts<T: crate::Arithmetic>(view: View<T, DynRank>) -> View<T::Real, DynRank> {
    // SAFETY: an `Arithmetic` is one or two `Real`s side by side, and the borrow is the same.
    unsafe { View::new(view.raw.field(0)) }
}
