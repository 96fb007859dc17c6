//! Arrays and views of `ndarray`, both ways.
//!
//! A static rank becomes the same static rank, and `IxDyn` is checked against the shape asked for.

use crate::error::or_panic;
use crate::shape::{StaticRank, shape_of};
use crate::{Const, DynRank, Error, Shape, Tensor, TensorRef, View, ViewMut};
use core::ptr::NonNull;
use ndarray::{
    Array, ArrayBase, ArrayView, ArrayViewMut, Axis, Dim, Dimension, IxDyn, RawData, ShapeBuilder,
    StrideShape,
};

const OP: &str = "from ndarray";

fn non_null<T>(first: *const T) -> NonNull<T> {
    NonNull::new(first.cast_mut()).expect("an array never holds a null pointer")
}

fn to_view<T, D: Dimension, S: Shape>(array: ArrayView<T, D>) -> Result<View<T, S>, Error> {
    let shape: S = shape_of(OP, array.shape())?;
    // SAFETY: ndarray promises an aligned address, and that each index leads to an element of one
    // allocation, which the array borrows for the same lifetime.
    unsafe { View::from_raw_parts(non_null(array.as_ptr()), shape, array.strides()) }
}

fn to_view_mut<T, D: Dimension, S: Shape>(
    mut array: ArrayViewMut<T, D>,
) -> Result<ViewMut<T, S>, Error> {
    let shape: S = shape_of(OP, array.shape())?;
    // SAFETY: ndarray promises an aligned address, and that each index leads to a distinct element
    // of one allocation. `array` borrows them exclusively for the same lifetime, and ends here.
    unsafe { ViewMut::from_raw_parts(non_null(array.as_mut_ptr()), shape, array.strides()) }
}

fn to_tensor<T, D: Dimension, S: Shape>(array: Array<T, D>) -> Result<Tensor<T, S>, Error> {
    let (shape, len) = (shape_of::<S>(OP, array.shape())?, array.len());
    if !array.is_standard_layout() {
        return Tensor::from_vec(array.into_iter().collect(), shape);
    }
    // An array that was sliced in place still owns the elements around it.
    let (mut data, first) = array.into_raw_vec_and_offset();
    let first = first.unwrap_or(0);
    data.truncate(first + len);
    data.drain(..first);
    Tensor::from_vec(data, shape)
}

fn dimension<D: Dimension>(values: &[usize]) -> D {
    let mut dimension = D::zeros(values.len());
    dimension.slice_mut().copy_from_slice(values);
    dimension
}

/// A layout in the form that ndarray's constructors accept, which has no negative strides. Each
/// reversed axis is stored as if it ran forwards, and is inverted once the array exists.
struct Ascending<D> {
    /// The offset of the lowest address.
    lowest: isize,
    shape: StrideShape<D>,
    /// A bit for each axis whose stride was negative.
    reversed: u32,
}

impl<D: Dimension> Ascending<D> {
    fn new<T, S: Shape>(tensor: &TensorRef<T, S>) -> Self {
        let extents: D = dimension(&tensor.extents());
        let (mut strides, mut lowest, mut reversed) = (D::zeros(tensor.rank()), 0, 0);
        // In an empty tensor our strides may be anything, but ndarray moves its pointer along them
        // even then. So we let it choose its own, which are all 0. For elements of size 0, any
        // strides will do.
        let shape = if tensor.is_empty() || size_of::<T>() == 0 {
            extents.into()
        } else {
            for (axis, &stride) in tensor.strides().iter().enumerate() {
                let steps = extents[axis].cast_signed() - 1;
                if steps > 0 {
                    strides[axis] = stride.unsigned_abs();
                    lowest += steps * stride.min(0);
                    reversed |= u32::from(stride < 0) << axis;
                }
            }
            extents.strides(strides)
        };
        Self {
            lowest,
            shape,
            reversed,
        }
    }

    /// Builds the array with `make`, and then inverts each axis whose stride was negative.
    fn build<R: RawData>(
        self,
        make: impl FnOnce(StrideShape<D>, isize) -> ArrayBase<R, D>,
    ) -> ArrayBase<R, D> {
        let mut array = make(self.shape, self.lowest);
        for axis in (0..array.ndim()).filter(|axis| self.reversed >> axis & 1 == 1) {
            array.invert_axis(Axis(axis));
        }
        array
    }
}

fn from_view<T, S: Shape, D: Dimension>(view: View<T, S>) -> ArrayView<T, D> {
    // SAFETY: `lowest` is 0 or the offset of an element. Starting there, the non-negative strides
    // reach exactly the elements of `view`. Their number fits `isize`, and the array borrows them
    // for the same lifetime.
    Ascending::new(&view).build(|shape, lowest| unsafe {
        ArrayView::from_shape_ptr(shape, view.as_ptr().offset(lowest))
    })
}

fn from_view_mut<T, S: Shape, D: Dimension>(mut view: ViewMut<T, S>) -> ArrayViewMut<T, D> {
    // SAFETY: `lowest` is 0 or the offset of an element. Starting there, the non-negative strides
    // reach exactly the elements of `view`, which are distinct. Their number fits `isize`, and
    // `view` is consumed, so the array alone borrows them.
    Ascending::new(&view).build(|shape, lowest| unsafe {
        ArrayViewMut::from_shape_ptr(shape, view.as_mut_ptr().offset(lowest))
    })
}

fn from_tensor<T, S: Shape, D: Dimension>(tensor: Tensor<T, S>) -> Array<T, D> {
    Array::from_shape_vec(dimension::<D>(&tensor.extents()), tensor.into_vec())
        .expect("both crates have the same limit on extents")
}

macro_rules! conversions {
    ($(#[$doc:meta])* $ours:ident, $theirs:ident, $to:ident, $from:ident $(, $a:lifetime)?) => {
        $(#[$doc])*
        impl<$($a,)? T, S: Shape, const R: usize> From<$theirs<$($a,)? T, Dim<[usize; R]>>>
            for $ours<$($a,)? T, S>
        where
            Dim<[usize; R]>: Dimension,
            Const<R>: StaticRank<Shape = S>,
        {
            #[track_caller]
            fn from(array: $theirs<$($a,)? T, Dim<[usize; R]>>) -> Self {
                or_panic($to(array))
            }
        }

        /// Converts in the same way as an array of static rank. It fails if the array does not have
        /// the rank and the static extents of `S`.
        impl<$($a,)? T, S: Shape> TryFrom<$theirs<$($a,)? T, IxDyn>> for $ours<$($a,)? T, S> {
            type Error = Error;

            fn try_from(array: $theirs<$($a,)? T, IxDyn>) -> Result<Self, Error> {
                $to(array)
            }
        }

        /// The same elements, with no copy. Above rank 6, call `into_dyn()` first.
        impl<$($a,)? T, S: Shape<Index = [usize; R]>, const R: usize> From<$ours<$($a,)? T, S>>
            for $theirs<$($a,)? T, Dim<[usize; R]>>
        where
            Dim<[usize; R]>: Dimension,
        {
            fn from(tensor: $ours<$($a,)? T, S>) -> Self {
                $from(tensor)
            }
        }

        /// The same elements, with no copy.
        impl<$($a,)? T> From<$ours<$($a,)? T, DynRank>> for $theirs<$($a,)? T, IxDyn> {
            fn from(tensor: $ours<$($a,)? T, DynRank>) -> Self {
                $from(tensor)
            }
        }
    };
}

conversions! {
    /// The same elements, with no copy, whatever the strides.
    ///
    /// ```
    /// use ndarray::{ArrayView1, array, s};
    /// use rankwise::prelude::*;
    ///
    /// let a = array![[1, 2], [3, 4]];
    /// let upside_down = View::from(a.slice(s![..;-1, ..]));
    /// assert_eq!(ArrayView1::from(upside_down.slice(t![.., 0])), array![3, 1]);
    /// ```
    View, ArrayView, to_view, from_view, 'a
}
conversions! {
    /// The same elements, with no copy, whatever the strides.
    ViewMut, ArrayViewMut, to_view_mut, from_view_mut, 'a
}
conversions! {
    /// Takes over the buffer of a row-major array. If the array was sliced in place, its elements
    /// are moved to the start of the buffer. The elements of an array in any other order are moved
    /// to a new buffer.
    Tensor, Array, to_tensor, from_tensor
}
