//! The quantized tensor: how one is made, and how it becomes real numbers.

use super::channels::Channels;
use super::rows::{Rows, real};
use super::{Quantization, QuantizedElement};
use crate::__ops::{
    check_bytes, for_each_run, map_as, or_panic, same_extents, same_len, with_room,
};
use crate::{AsView, DynRank, Error, IntoExtents, SameShape, Shape, Tensor, TensorRef, View, zip};

/// A tensor or a view `V` of integers, with the scale and zero point of each.
///
/// Slicing, permuting, gathering and selecting keep each channel's own scale, so only the part that
/// is needed has to be dequantized. With the feature `matmul`, it can be the right side of a product.
///
/// ```
/// use rankwise::{Quantization, Quantized, prelude::*};
///
/// let buffer: &[i8] = &[2, 2, 6, 6];
/// let columns = Quantization::per_axis(1, &[0.5, 3.0], &[0, 2])?;
/// let x = Quantized::new(View2::from_slice(buffer, [2, 2])?, &columns)?;
/// assert_eq!(x.dequantize(), Tensor::from([[1.0, 0.0], [3.0, 12.0]]));
/// assert_eq!(x.slice(t![1, ::-1]).dequantize().to_vec(), [12.0, 3.0]);
/// # Ok::<(), rankwise::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Quantized<V: AsView<Elem: QuantizedElement>> {
    pub(super) values: V,
    pub(super) channels: Channels<V::Elem>,
}

impl<T: QuantizedElement, S: Shape, V: AsView<Elem = T, Shape = S>> Quantized<V> {
    /// Takes over a tensor or a view, with no copy.
    ///
    /// # Errors
    /// If `values` lacks the axis of the quantization, or its extent is not the number of scales.
    pub fn new(values: V, quantization: &Quantization<T>) -> Result<Self, Error> {
        let channels = quantization.channels("quantized", &values.as_view().extents())?;
        Ok(Self { values, channels })
    }

    /// The integers.
    #[doc(alias = "int_repr")]
    pub fn values(&self) -> &V {
        &self.values
    }

    /// The integers, with no copy.
    pub fn into_values(self) -> V {
        self.values
    }

    /// The axis along which the scales vary, as Arm NN's `GetQuantizationDim` gives. It follows the
    /// values through slices, permutations, gathers and selections.
    ///
    /// It is `None` if one scale serves the whole tensor, or if such an operation has left only one
    /// scale or has spread the scales over several axes.
    ///
    /// ```
    /// use rankwise::{Quantization, Quantized, prelude::*};
    ///
    /// let columns = Quantization::per_axis(-1, &[0.5, 2.0], &[])?;
    /// let x = Quantized::new(Tensor::from([[4_i8, 4]]), &columns)?;
    /// assert_eq!((x.axis(), x.slice(t![0]).axis()), (Some(1), Some(0)));
    /// assert_eq!(x.slice(t![.., 0]).axis(), None);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[doc(alias = "q_per_channel_axis")]
    pub fn axis(&self) -> Option<usize> {
        match self.channels {
            Channels::One(..) => None,
            Channels::Each { axis, .. } => axis,
        }
    }

    /// The scales, in a shape that broadcasts to the values. Each channel is there once, so
    /// `scales().to_vec()` is the list that a model file holds.
    #[doc(alias("q_scale", "q_per_channel_scales"))]
    pub fn scales(&self) -> View<'_, f32, DynRank> {
        self.channels.scales()
    }

    /// The zero points, in the shape of the [`scales`](Self::scales).
    #[doc(alias("q_zero_point", "q_per_channel_zero_points"))]
    pub fn zero_points(&self) -> View<'_, T, DynRank> {
        self.channels.zero_points()
    }

    /// The real numbers: `(value - zero_point) * scale`. The difference is exact.
    ///
    /// ```
    /// use rankwise::{Quantization, Quantized, prelude::*};
    ///
    /// let x = Quantized::new(Tensor::from([130_u8, 0]), &Quantization::per_tensor(0.5, 128)?)?;
    /// assert_eq!(x.dequantize().to_vec(), [1.0, -64.0]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Panics
    /// If the result is too large to allocate.
    #[track_caller]
    pub fn dequantize(&self) -> Tensor<f32, S> {
        or_panic(self.try_dequantize())
    }

    /// Like [`dequantize`](Self::dequantize), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the result is too large to allocate.
    pub fn try_dequantize(&self) -> Result<Tensor<f32, S>, Error> {
        let (op, values) = ("dequantize", self.values.as_view());
        if let Some(mut rows) = Rows::new(&self.channels, &values.extents()) {
            let mut reals = with_room(op, values.len())?;
            for_each_run(
                &values,
                #[inline(always)]
                |run| {
                    // Safe code must initialize the output before `fill` can write to it. Doing so
                    // in small pieces keeps each one in the first-level cache until it is
                    // overwritten.
                    for piece in run.chunks(2048) {
                        let done = reals.len();
                        reals.resize(done + piece.len(), 0.0);
                        rows.fill(piece, &mut reals[done..]);
                    }
                },
            );
            return Tensor::from_vec(reals, values.shape());
        }
        match &self.channels {
            &Channels::One(scale, zero_point) => map_as(zip((values,)), op, move |(value,)| {
                real((value, scale, zero_point))
            }),
            Channels::Each {
                scales,
                zero_points,
                ..
            } => map_as(zip((values.erase(), scales, zero_points)), op, real)?.try_into_shape(),
        }
    }

    /// Like [`dequantize`](Self::dequantize), but writes into an existing tensor or view.
    ///
    /// ```
    /// use rankwise::{Quantization, Quantized, prelude::*};
    ///
    /// let mut real = Tensor::zeros(shape![1]);
    /// Quantized::new(Tensor::from([3_u8]), &Quantization::per_tensor(0.5, 128)?)?.dequantize_into(&mut real);
    /// assert_eq!(real.to_vec(), [-62.5]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `target` does not have the extents of `self`.
    #[track_caller]
    pub fn dequantize_into<D: Shape>(&self, target: &mut TensorRef<f32, D>)
    where
        S: SameShape<D>,
    {
        or_panic(self.try_dequantize_into(target));
    }

    /// Like [`dequantize_into`](Self::dequantize_into), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If `target` does not have the extents of `self`.
    pub fn try_dequantize_into<D: Shape>(&self, target: &mut TensorRef<f32, D>) -> Result<(), Error>
    where
        S: SameShape<D>,
    {
        let (values, mut target) = (
            self.values.as_view().into_dyn(),
            target.view_mut().into_dyn(),
        );
        same_extents("dequantize_into", &values.extents(), &target.extents())?;
        if let (Some(mut rows), Some(reals)) = (
            Rows::new(&self.channels, &values.extents()),
            target.as_mut_slice(),
        ) {
            let mut done = 0;
            for_each_run(
                &values,
                #[inline(always)]
                |run| {
                    rows.fill(run, &mut reals[done..]);
                    done += run.len();
                },
            );
            return Ok(());
        }
        match &self.channels {
            &Channels::One(scale, zero_point) => zip((values,))
                .try_map_into(&mut target, move |(value,)| {
                    real((value, scale, zero_point))
                }),
            Channels::Each {
                scales,
                zero_points,
                ..
            } => zip((values.erase(), scales, zero_points)).try_map_into(&mut target.erase(), real),
        }
    }
}

impl<T: QuantizedElement, S: Shape> Quantized<Tensor<T, S>> {
    /// Copies the values from little-endian `bytes`, which need not be aligned.
    ///
    /// ```
    /// use rankwise::{Quantization, Quantized, prelude::*};
    ///
    /// let halves = Quantization::per_tensor(0.5, 0)?;
    /// let x = Quantized::<Tensor1<i32>>::from_bytes(&[1, 1, 0, 0], [1], &halves)?;
    /// assert_eq!(x.dequantize().to_vec(), [128.5]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are not exactly as many bytes as the extents need, or the quantized axis is missing or
    /// does not have one position for each scale.
    pub fn from_bytes(
        bytes: &[u8],
        extents: impl IntoExtents<S>,
        quantization: &Quantization<T>,
    ) -> Result<Self, Error> {
        Self::read("from_bytes", bytes, extents, quantization)
    }

    /// Like [`from_bytes`](Self::from_bytes), but for an operation called `op`.
    pub(crate) fn read(
        op: &'static str,
        bytes: &[u8],
        extents: impl IntoExtents<S>,
        quantization: &Quantization<T>,
    ) -> Result<Self, Error> {
        let shape = extents.into_shape(op)?;
        let extents = shape.extents();
        check_bytes(op, &extents, size_of::<T>())?;
        let expected = extents.iter().product::<usize>() * size_of::<T>();
        same_len(op, "bytes", expected, bytes.len())?;
        let channels = quantization.channels(op, &extents)?;
        let mut values = with_room(op, expected / size_of::<T>())?;
        values.extend(
            bytes
                .chunks_exact(size_of::<T>())
                .map(T::from_little_endian),
        );
        Ok(Self {
            values: Tensor::from_vec(values, shape)?,
            channels,
        })
    }

    /// Checks the extents of the values against the shape `O`, and takes on that type with its
    /// names.
    ///
    /// # Errors
    /// If the rank or a static extent differs.
    pub fn try_into_shape<O: Shape>(self) -> Result<Quantized<Tensor<T, O>>, Error> {
        Ok(Quantized {
            values: self.values.try_into_shape()?,
            channels: self.channels,
        })
    }
}

impl<'a, T: QuantizedElement, S: Shape> Quantized<View<'a, T, S>> {
    /// Checks the extents of the values against the shape `O`, and takes on that type with its
    /// names.
    ///
    /// # Errors
    /// If the rank or a static extent differs.
    pub fn try_into_shape<O: Shape>(self) -> Result<Quantized<View<'a, T, O>>, Error> {
        Ok(Quantized {
            values: self.values.try_into_shape()?,
            channels: self.channels,
        })
    }
}

#[cfg(feature = "matmul")]
#[diagnostic::do_not_recommend]
impl<V: AsView<Elem: QuantizedElement>> crate::Weights<f32> for Quantized<V> {
    type Shape = V::Shape;

    fn as_weights(&self) -> crate::__ops::RightSide<'_, f32, V::Shape> {
        crate::__ops::RightSide::quantized(self.values.as_view(), self.scales(), self.zero_points())
    }
}
