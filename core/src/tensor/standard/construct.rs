//! New tensors from values and closures.

use crate::error::or_panic;
use crate::tensor::Tensor;
use crate::tensor::owned::{allocate, zeros};
use crate::{Element, Error, Float, IntoExtents, Number, Shape};
use alloc::format;
use bytemuck::Zeroable;

impl<T, S: Shape> Tensor<T, S> {
    /// A tensor of zeros. As with `vec![0; n]`, a large one takes memory only where it is written.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor2::<u8>::zeros([1, 2]), Tensor::from([[0, 0]]));
    /// ```
    ///
    /// # Panics
    /// If an extent is negative or disagrees with `S`, or the tensor is too large to allocate.
    #[doc(alias("zeros_like", "empty"))]
    #[track_caller]
    pub fn zeros(extents: impl IntoExtents<S>) -> Self
    where
        T: Element + Zeroable,
    {
        or_panic(Self::try_zeros(extents))
    }

    /// Like [`zeros`](Self::zeros), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If an extent is negative or disagrees with `S`, or the tensor is too large to allocate.
    pub fn try_zeros(extents: impl IntoExtents<S>) -> Result<Self, Error>
    where
        T: Element + Zeroable,
    {
        zeros("zeros", extents.into_shape("zeros")?)
    }

    /// A tensor with `value` at every position.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor::full(shape![2], "a").into_vec(), ["a", "a"]);
    /// ```
    ///
    /// # Panics
    /// If an extent is negative or disagrees with `S`, or the tensor is too large to allocate.
    #[doc(alias("ones", "ones_like", "full_like", "from_elem"))]
    #[track_caller]
    pub fn full(extents: impl IntoExtents<S>, value: T) -> Self
    where
        T: Clone,
    {
        or_panic(Self::try_full(extents, value))
    }

    /// Like [`full`](Self::full), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If an extent is negative or disagrees with `S`, or the tensor is too large to allocate.
    pub fn try_full(extents: impl IntoExtents<S>, value: T) -> Result<Self, Error>
    where
        T: Clone,
    {
        let op = "full";
        let (mut data, layout) = allocate(op, extents.into_shape(op)?)?;
        data.resize(layout.len(), value);
        Self::new(op, data, layout.shape())
    }

    /// A tensor with `f(index)` at each position, called in row-major order.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from_fn(shape![2, 3], |[i, j]| 10 * i + j);
    /// assert_eq!(x.into_vec(), [0, 1, 2, 10, 11, 12]);
    /// ```
    ///
    /// # Panics
    /// If an extent is negative or disagrees with `S`, or the tensor is too large to allocate.
    #[doc(alias("fromfunction", "from_shape_fn", "eye"))]
    #[track_caller]
    pub fn from_fn(extents: impl IntoExtents<S>, f: impl FnMut(S::Index) -> T) -> Self {
        or_panic(Self::try_from_fn(extents, f))
    }

    /// Like [`from_fn`](Self::from_fn), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If an extent is negative or disagrees with `S`, or the tensor is too large to allocate.
    pub fn try_from_fn(
        extents: impl IntoExtents<S>,
        f: impl FnMut(S::Index) -> T,
    ) -> Result<Self, Error> {
        Self::tabulate("from_fn", extents.into_shape("from_fn")?, f)
    }

    #[inline]
    fn tabulate(
        op: &'static str,
        shape: S,
        mut f: impl FnMut(S::Index) -> T,
    ) -> Result<Self, Error> {
        let (mut data, layout) = allocate(op, shape)?;
        let (extents, mut index) = (shape.extents(), shape.origin());
        data.extend((0..layout.len()).map(|_| {
            let value = f(index);
            for (position, &extent) in index.as_mut().iter_mut().zip(&*extents).rev() {
                *position += 1;
                if *position < extent {
                    break;
                }
                *position = 0;
            }
            value
        }));
        Self::new(op, data, shape)
    }
}

impl<T> Tensor<T, (usize,)> {
    /// `start`, `start + step` and so on, up to but without `end`.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor::arange(5, 0, -2).into_vec(), [5, 3, 1]);
    /// assert_eq!(Tensor::arange(0.0, 1.0, 0.5).into_vec(), [0.0, 0.5]);
    /// ```
    ///
    /// # Panics
    /// If `step` is 0, an argument is not finite, or the tensor is too large to allocate.
    #[doc(alias = "range")]
    #[track_caller]
    pub fn arange(start: T, end: T, step: T) -> Self
    where
        T: Number,
    {
        or_panic(Self::try_arange(start, end, step))
    }

    /// Like [`arange`](Self::arange), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If `step` is 0, an argument is not finite, or the tensor is too large to allocate.
    pub fn try_arange(start: T, end: T, step: T) -> Result<Self, Error>
    where
        T: Number,
    {
        let op = "arange";
        if step == T::default() {
            return Err(Error::ZeroStep { op, axis: 0 });
        }
        let shape = |len: i128| crate::shape::to_extent(op, 0, len.max(0)).map(|len| (len,));
        if let [Some(start), Some(end), Some(step)] = [start, end, step].map(T::as_integer) {
            let len = (end - start + step - step.signum()) / step;
            return Self::tabulate(op, shape(len)?, |[i]| {
                T::cast_from_i64((start + i as i128 * step) as i64)
            });
        }
        let [start, end, step] = [start, end, step].map(T::cast_to::<f64>);
        if ![start, end, step].iter().all(|value| value.is_finite()) {
            let reason = format!(
                "the start, end and step must be finite, and are {start}, {end} and {step}"
            );
            return Err(Error::InvalidArgument { op, reason });
        }
        let nth = |i: usize| T::cast_from_f64(start + i as f64 * step);
        let steps = (end - start) / step;
        let (mut len,) =
            shape((steps as i128).saturating_add((steps > steps as i128 as f64).into()))?;
        // Rounding can carry the last value onto `end`, as in `arange(1.0, 1.3, 0.1)`.
        if len > 1 && (nth(len - 1).cast_to::<f64>() - end) / step >= 0.0 {
            len -= 1;
        }
        Self::tabulate(op, (len,), |[i]| nth(i))
    }
}

impl<T> Tensor<T, (usize,)> {
    /// `len` evenly spaced values from `start` to `end`, both included.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor::linspace(0.0, 1.0, 3).into_vec(), [0.0, 0.5, 1.0]);
    /// ```
    ///
    /// # Panics
    /// If the tensor is too large to allocate.
    #[track_caller]
    pub fn linspace(start: T, end: T, len: usize) -> Self
    where
        T: Float,
    {
        or_panic(Self::try_linspace(start, end, len))
    }

    /// Like [`linspace`](Self::linspace), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the tensor is too large to allocate.
    pub fn try_linspace(start: T, end: T, len: usize) -> Result<Self, Error>
    where
        T: Float,
    {
        let from = start.cast_to::<f64>();
        let step = (end.cast_to::<f64>() - from) / (len as f64 - 1.0);
        Self::tabulate("linspace", (len,), |[i]| match i {
            0 => start,
            _ if i + 1 == len => end,
            _ => T::cast_from_f64(from + i as f64 * step),
        })
    }
}
