//! Matrix views of `faer`, both ways.

use crate::error::{or_panic, reported_as};
use crate::shape::{same_rank, shape_of};
use crate::{DynRank, Error, MaybeNamed, Rank, Shape, TensorRef, View, ViewMut};
use core::ptr::NonNull;
use faer::{MatMut, MatRef};

const FROM: &str = "from faer";
const TO: &str = "to faer";

/// The extents and the strides of a matrix, as faer should get them.
///
/// An empty view and an axis of one position may have any strides here. faer does arithmetic on
/// them, and looks for a stride of 1 to choose its fast loops, so it gets 0 or 1 for those.
fn for_faer<T, S: Shape>(matrix: &TensorRef<T, S>) -> ([usize; 2], [isize; 2]) {
    let extents = [0, 1].map(|axis| matrix.extents()[axis]);
    let stride = |axis: usize| match extents[axis] {
        0 | 1 => 1,
        _ if matrix.is_empty() => 0,
        _ => matrix.strides()[axis],
    };
    (extents, [0, 1].map(stride))
}

fn non_null<T>(first: *const T) -> NonNull<T> {
    NonNull::new(first.cast_mut()).expect("a matrix never holds a null pointer")
}

fn to_view<T, S: Shape>(matrix: MatRef<T>) -> Result<View<T, S>, Error> {
    let shape: S = shape_of(FROM, &[matrix.nrows(), matrix.ncols()])?;
    let strides = [matrix.row_stride(), matrix.col_stride()];
    // SAFETY: faer promises an aligned address, and that each index leads to an element of one
    // allocation, which the matrix borrows for the same lifetime.
    unsafe { View::from_raw_parts(non_null(matrix.as_ptr()), shape, &strides[..]) }
        .map_err(reported_as(FROM))
}

fn to_view_mut<T, S: Shape>(matrix: MatMut<T>) -> Result<ViewMut<T, S>, Error> {
    let shape: S = shape_of(FROM, &[matrix.nrows(), matrix.ncols()])?;
    let strides = [matrix.row_stride(), matrix.col_stride()];
    // SAFETY: faer promises an aligned address, and that each index leads to an element of one
    // allocation. `matrix` borrows them exclusively for the same lifetime, and ends here.
    unsafe { ViewMut::from_raw_parts(non_null(matrix.as_ptr_mut()), shape, &strides[..]) }
        .map_err(reported_as(FROM))
}

fn from_view<T, S: Shape>(view: View<T, S>) -> Result<MatRef<T>, Error> {
    same_rank(TO, 2, view.rank())?;
    let ([rows, columns], [down, across]) = for_faer(&view);
    // SAFETY: the address is aligned and not null, and these strides reach exactly the elements of
    // `view`, which the matrix borrows for the same lifetime.
    Ok(unsafe { MatRef::from_raw_parts(view.as_ptr(), rows, columns, down, across) })
}

fn from_view_mut<T, S: Shape>(mut view: ViewMut<T, S>) -> Result<MatMut<T>, Error> {
    same_rank(TO, 2, view.rank())?;
    let ([rows, columns], [down, across]) = for_faer(&view);
    // SAFETY: the address is aligned and not null, and these strides reach exactly the elements of
    // `view`, which are distinct. `view` is consumed, so the matrix alone borrows them.
    Ok(unsafe { MatMut::from_raw_parts_mut(view.as_mut_ptr(), rows, columns, down, across) })
}

macro_rules! conversions {
    ($(#[$doc:meta])* $ours:ident, $theirs:ident, $to:ident, $from:ident) => {
        $(#[$doc])*
        impl<'a, T> From<$theirs<'a, T>> for $ours<'a, T, Rank<2>> {
            #[track_caller]
            fn from(matrix: $theirs<'a, T>) -> Self {
                or_panic($to(matrix))
            }
        }

        /// The same elements, with no copy, whatever the strides.
        impl<'a, T, Rows: MaybeNamed, Columns: MaybeNamed> From<$ours<'a, T, (Rows, Columns)>> for $theirs<'a, T> {
            fn from(view: $ours<'a, T, (Rows, Columns)>) -> Self {
                or_panic($from(view))
            }
        }

        /// The same elements, with no copy. It fails if the rank is not 2.
        impl<'a, T> TryFrom<$ours<'a, T, DynRank>> for $theirs<'a, T> {
            type Error = Error;

            fn try_from(view: $ours<'a, T, DynRank>) -> Result<Self, Error> {
                $from(view)
            }
        }
    };
}

conversions! {
    /// The same elements, with no copy, whatever the strides. `into_shape()` then gives the axes
    /// static extents, symbols or names.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[1.0, 2.0], [3.0, 4.0]]);
    /// let upside_down: faer::MatRef<f64> = x.slice(t![::-1]).into();
    /// assert_eq!(View::from(upside_down.transpose()).to_vec(), [3.0, 1.0, 4.0, 2.0]);
    /// ```
    ///
    /// # Panics
    /// If the matrix repeats its elements to more than `isize::MAX` of them.
    View, MatRef, to_view, from_view
}
conversions! {
    /// The same elements, with no copy.
    ///
    /// # Panics
    /// If the rows and the columns overlap or interleave, so that neither stride steps past all that
    /// the other reaches. No slice of a `Mat` does that.
    ViewMut, MatMut, to_view_mut, from_view_mut
}
