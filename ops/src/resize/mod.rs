//! Resampling to a new size, with Pillow's results.

mod bands;
mod convolve;
mod element;
mod filter;
mod nearest;

use crate::__ops::{cast_as, errors, or_panic, resolve_size, same_rank, shape_of, zeros};
use crate::{
    AsView, DynRank, Error, GrowOrShrink, SameRank, Scalar, Shape, Size, Tensor, TensorRef, zip,
};
use alloc::{format, vec::Vec};

pub use element::ResizeElement;
pub use filter::Filter;

/// The longest axis that can be resized. Pillow holds sizes as `f32`, which is exact up to here.
const MAX_EXTENT: usize = 1 << 24;
/// The weights for bytes are multiples of 2^-21. If an axis shrinks by more than this factor they
/// are too coarse, and in the end all are 0.
const MAX_SHRINK_OF_BYTES: usize = 1 << 15;

/// Resampling one or two axes to a new size, as Pillow's `Image.resize` does.
///
/// Integers are within one level of Pillow's for each axis that is resized, and `f32` is within 1e-5
/// of the range. Each position on the other axes is resized on its own, so a fourth channel is not
/// treated as alpha. The later of the two axes is Pillow's width.
pub trait Resize: AsView {
    /// A new tensor of a [`size!`](crate::size), in which `_` marks the axes that are left alone.
    ///
    /// ```
    /// use rankwise::{Filter, prelude::*};
    ///
    /// let photo = Tensor::full(shape![48, 64, 3], 200_u8);
    /// let small: Tensor<u8, shape![12, 16, 3]> = photo.resize(size![12, 16, _], Filter::Bicubic);
    /// assert_eq!(small[[5, 5, 0]], 200);
    ///
    /// let ramp = Tensor::from([0.0_f32, 4.0]);
    /// assert_eq!(ramp.resize(size![4], Filter::Bilinear).to_vec(), [0.0, 1.0, 3.0, 4.0]);
    /// ```
    ///
    /// # Panics
    /// If the source or the size is empty, more than two extents change, one changes from or to
    /// more than 2<sup>24</sup>, or the result is too large to allocate.
    #[doc(alias("interpolate", "upsample"))]
    #[track_caller]
    fn resize<O: Shape>(
        &self,
        size: Size<Self::Shape, O, GrowOrShrink>,
        filter: Filter,
    ) -> Tensor<Self::Elem, O>
    where
        Self::Elem: ResizeElement,
    {
        or_panic(self.try_resize(size, filter))
    }

    /// Like [`resize`](Self::resize), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the source or the size is empty, more than two extents change, one changes from or to
    /// more than 2<sup>24</sup>, or the result is too large to allocate.
    fn try_resize<O: Shape>(
        &self,
        size: Size<Self::Shape, O, GrowOrShrink>,
        filter: Filter,
    ) -> Result<Tensor<Self::Elem, O>, Error>
    where
        Self::Elem: ResizeElement,
    {
        let (op, source) = ("resize", self.as_view());
        let shape = resolve_size(op, &size, source.shape())?;
        let axes = changed_axes(op, &source.extents(), &shape.extents())?;
        let mut result = zeros(op, shape)?;
        let target = &mut result.view_mut().into_dyn();
        resample(op, &source.into_dyn(), target, &axes, filter)?;
        Ok(result)
    }

    /// Like [`resize`](Self::resize), but writes into an existing tensor or view, which gives the
    /// size.
    ///
    /// ```
    /// use rankwise::{Filter, prelude::*};
    ///
    /// let mut canvas = Tensor::<u8, _>::zeros(shape![6]);
    /// Tensor::from([1, 2]).resize_into(&mut canvas.slice_mut(t![1..5]), Filter::Nearest);
    /// assert_eq!(canvas.to_vec(), [0, 1, 1, 2, 2, 0]);
    /// ```
    ///
    /// # Panics
    /// If the ranks differ, either side is empty, more than two extents differ, one changes from
    /// or to more than 2<sup>24</sup>, or there is no memory for the steps in between.
    #[track_caller]
    fn resize_into<D: Shape>(&self, target: &mut TensorRef<Self::Elem, D>, filter: Filter)
    where
        Self::Elem: ResizeElement,
        Self::Shape: SameRank<D>,
    {
        or_panic(self.try_resize_into(target, filter));
    }

    /// Like [`resize_into`](Self::resize_into), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the ranks differ, either side is empty, more than two extents differ, one changes from
    /// or to more than 2<sup>24</sup>, or there is no memory for the steps in between.
    fn try_resize_into<D: Shape>(
        &self,
        target: &mut TensorRef<Self::Elem, D>,
        filter: Filter,
    ) -> Result<(), Error>
    where
        Self::Elem: ResizeElement,
        Self::Shape: SameRank<D>,
    {
        let (op, source) = ("resize_into", self.as_view());
        let axes = changed_axes(op, &source.extents(), &target.extents())?;
        let target = &mut target.view_mut().into_dyn();
        resample(op, &source.into_dyn(), target, &axes, filter)
    }
}

impl<T, S: Shape> Resize for TensorRef<T, S> {}

/// Checks both sizes, and lists the axes on which they differ, in the order of resampling.
fn changed_axes(op: &'static str, from: &[usize], to: &[usize]) -> Result<Vec<usize>, Error> {
    same_rank(op, from.len(), to.len())?;
    let mut axes = Vec::new();
    for (axis, (&from, &to)) in from.iter().zip(to).enumerate() {
        if from == 0 {
            return Err(errors::empty_axis(op, axis));
        } else if to == 0 {
            return Err(errors::too_small(op, axis, "size", 0, 1));
        } else if from != to && from.max(to) > MAX_EXTENT {
            let reason = format!(
                "cannot take axis {axis} from {from} to {to}: the limit for both is {MAX_EXTENT}"
            );
            return Err(errors::invalid_argument(op, reason));
        } else if from != to {
            axes.push(axis);
        }
    }
    match axes[..] {
        [] | [_] => {}
        // Integers are rounded and clipped after each axis, so the order of the axes changes the
        // result, and we must use Pillow's. Pillow 13 starts with the width, unless the height
        // shrinks by more than twice as many positions as the width does.
        [y, x] if from[y].saturating_sub(to[y]) > 2 * from[x].saturating_sub(to[x]) => {}
        [_, _] => axes.reverse(),
        _ => {
            let reason = format!(
                "going from {from:?} to {to:?} changes axes {axes:?}, and the limit is two"
            );
            return Err(errors::invalid_argument(op, reason));
        }
    }
    Ok(axes)
}

/// Resamples along each of `axes` in turn. Only the last of them writes to `target`.
fn resample<T: ResizeElement>(
    op: &'static str,
    source: &TensorRef<T, DynRank>,
    target: &mut TensorRef<T, DynRank>,
    axes: &[usize],
    filter: Filter,
) -> Result<(), Error> {
    match *axes {
        [] => target.try_assign(source),
        [axis] => match convolve::kernel(filter) {
            Some(kernel)
                if size_of::<T>() == 1
                    && source.extent(axis) / target.extent(axis) > MAX_SHRINK_OF_BYTES =>
            {
                let mut floats = zeros::<f32, _>(op, target.shape())?;
                bands::resample(op, &cast_as(op, source)?, &mut floats, axis, kernel)?;
                zip((&floats,)).try_map_into(target, |(x,)| x.round().cast_to())
            }
            Some(kernel) => bands::resample(op, source, target, axis, kernel),
            None => nearest::resample(op, source, target, axis),
        },
        [mut first, mut second, ..] => {
            if filter == Filter::Nearest {
                // With `Nearest`, the order of the axes does not change the result. Picking whole
                // rows is cheaper than picking within rows, so the later axis should be resized
                // while there are fewer rows. The earlier axis therefore goes first if it shrinks,
                // and last if it grows.
                let (y, x) = (first.min(second), first.max(second));
                let shrinks = target.extent(y) < source.extent(y);
                (first, second) = if shrinks { (y, x) } else { (x, y) };
            }
            let mut extents = source.extents().to_vec();
            extents[first] = target.extent(first);
            let mut halfway = zeros(op, shape_of::<DynRank>(op, &extents)?)?;
            resample(op, source, &mut halfway, &[first], filter)?;
            resample(op, &halfway, target, &[second], filter)
        }
    }
}
