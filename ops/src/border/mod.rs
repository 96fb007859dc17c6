//! Padding one axis at a time, so that each can have its own mode, and a mode can compute.

mod blocks;
mod computed;
mod fits;
mod modes;
mod statistic;

pub use computed::ComputedPad;
pub use modes::Border;

use crate::__private::{
    or_panic, pad_sides, read_window, reported_as, resolve_pad, shape_of, stretch, with_room,
};
use crate::{
    AsView, Crop, DynRank, Element, Error, Pad, PadMode, Shape, Shrink, Split, Tensor, TensorRef,
    Viewable,
};
use alloc::vec::Vec;
use modes::{AxisMode, Rules};

/// Padding with any [`Border`]: a mode that computes, a mode for each axis, or a colour.
///
/// As in NumPy, the axes are padded from the first to the last, and each sees the borders of those
/// before it. So a corner follows the mode of its last axis.
pub trait PadBy: AsView<Elem: Element> {
    /// A new tensor with the widths of a [`pad!`](crate::pad) added to each side.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[1, 2, 6]]);
    /// assert_eq!(x.pad_by(pad![0, 1], ComputedPad::Mean(None)), Tensor::from([[3, 1, 2, 6, 3]]));
    ///
    /// let mixed = x.pad_by(pad![(1, 0), 1], (PadMode::Constant(0), PadMode::Wrap));
    /// assert_eq!(mixed, Tensor::from([[0, 0, 0, 0, 0], [6, 1, 2, 6, 1]]));
    /// ```
    ///
    /// # Panics
    /// If a width is negative, the border [does not fit](Border#what-is-refused), or the result is
    /// too large to allocate.
    #[doc(alias("linear_ramp", "stat_length"))]
    #[track_caller]
    fn pad_by<O: Shape>(
        &self,
        widths: Pad<Self::Shape, O>,
        border: impl Border<Self::Elem, O>,
    ) -> Tensor<Self::Elem, O> {
        or_panic(self.try_pad_by(widths, border))
    }

    /// Like [`pad_by`](Self::pad_by), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If a width is negative, the border [does not fit](Border#what-is-refused), or the result is
    /// too large to allocate.
    fn try_pad_by<O: Shape>(
        &self,
        widths: Pad<Self::Shape, O>,
        border: impl Border<Self::Elem, O>,
    ) -> Result<Tensor<Self::Elem, O>, Error> {
        let (op, source) = ("pad_by", self.as_view());
        let (shape, origin) = resolve_pad(&widths, op, source.shape())?;
        let frame = Frame::new(op, shape, &widths, &border)?;
        // The result is first padded with a filler, which `frame.fill` then overwrites, so any
        // value of the type will do. If the source is empty and the result is not, then some axis
        // must be padded with a constant, and we take that.
        let constants = (0..source.rank()).filter_map(|axis| frame.rule(axis).ok()?.constant());
        let Some(filler) = source.iter().copied().chain(constants).next() else {
            return Tensor::from_vec(Vec::new(), shape);
        };
        let origin = &origin[..source.rank()];
        let mut result = read_window(&source, op, origin, shape, PadMode::Constant(filler))?;
        frame.fill(&mut result.view_mut().into_dyn())?;
        Ok(result)
    }

    /// Overwrites the outermost elements, to the widths of a [`pad!`](crate::pad), with the padding
    /// of those inside. Only a statistic or a ramp allocates: a few small buffers, and for a median
    /// room for one lane.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut cells = Tensor::from([0, 1, 2, 3, 0]);
    /// cells.fill_border(pad![1], PadMode::Wrap);
    /// assert_eq!(cells.to_vec(), [3, 1, 2, 3, 1]);
    /// ```
    ///
    /// # Panics
    /// If a width is negative, the two widths of an axis exceed its extent, the border
    /// [does not fit](Border#what-is-refused), or there is no memory for the lane of a median.
    #[track_caller]
    fn fill_border<O: Shape>(
        &mut self,
        widths: Pad<Self::Shape, O, Shrink>,
        border: impl Border<Self::Elem, Self::Shape>,
    ) {
        or_panic(self.try_fill_border(widths, border));
    }

    /// Like [`fill_border`](Self::fill_border), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If a width is negative, the two widths of an axis exceed its extent, the border
    /// [does not fit](Border#what-is-refused), or there is no memory for the lane of a median.
    fn try_fill_border<O: Shape>(
        &mut self,
        widths: Pad<Self::Shape, O, Shrink>,
        border: impl Border<Self::Elem, Self::Shape>,
    ) -> Result<(), Error>;
}

impl<T: Element, S: Shape> PadBy for TensorRef<T, S> {
    fn try_fill_border<O: Shape>(
        &mut self,
        widths: Pad<S, O, Shrink>,
        border: impl Border<T, S>,
    ) -> Result<(), Error> {
        let op = "fill_border";
        self.view().try_trim(widths).map_err(reported_as(op))?;
        Frame::new(op, self.shape(), &widths, &border)?.fill(&mut self.view_mut().into_dyn())
    }
}

/// A border and its widths, which have been checked against the padded shape.
struct Frame<'a, T, S: Shape> {
    op: &'static str,
    padded: S,
    widths: [(usize, usize); DynRank::MAX],
    border: &'a dyn Rules<T>,
}

impl<'a, T: Element, S: Shape> Frame<'a, T, S> {
    /// The caller has checked that `given` has widths for each axis, and that they fit in `padded`.
    fn new<In: Shape, Out, Way>(
        op: &'static str,
        padded: S,
        given: &Pad<In, Out, Way>,
        border: &'a dyn Rules<T>,
    ) -> Result<Self, Error> {
        let (rank, mut widths) = (padded.rank(), [(0, 0); DynRank::MAX]);
        for (axis, &extent) in padded.extents().iter().enumerate() {
            let (before, after) = pad_sides(given, op, axis, rank)?;
            let (before, after) = (before as usize, after as usize);
            widths[axis] = (before, after);
            match border.rule(op, axis, rank)? {
                AxisMode::Copy(PadMode::Constant(_)) => {}
                AxisMode::Values(values, kinds) => {
                    let padded = stretch(values, op, shape_of::<DynRank>(op, &padded.extents())?)?;
                    kinds.check_stretch(op, &values.extents(), (S::KINDS, &padded.extents()))?;
                }
                _ if extent > 0 && before + after == extent => {
                    return Err(Error::EmptyAxis { op, axis });
                }
                AxisMode::Copy(_) => {}
                AxisMode::Compute(mode, _) => mode.check(op, axis, (before, after))?,
            }
        }
        Ok(Self {
            op,
            padded,
            widths,
            border,
        })
    }

    fn rule(&self, axis: usize) -> Result<AxisMode<'a, T>, Error> {
        self.border.rule(self.op, axis, self.padded.rank())
    }

    /// Splits the part of the tensor that is known once `axis` has been padded into three: the
    /// border before that axis, the inside, and the border after it.
    fn split<V: Viewable<Shape = DynRank, View<DynRank> = V>>(
        &self,
        whole: V,
        axis: usize,
    ) -> [V; 3] {
        let (before, after) = self.widths[axis];
        let (front, rest) = self.known(whole, axis).split_at(axis, before);
        let (inside, back) = rest.split_at(axis, self.padded.extents()[axis] - before - after);
        [front, inside, back]
    }

    /// The padded tensor without the borders of the axes after `axis`.
    fn known<V: Viewable<Shape = DynRank>>(&self, whole: V, axis: usize) -> V::View<DynRank> {
        whole.slice_with(|other, extent| match self.widths[other] {
            (before, after) if other > axis => before..extent - after,
            _ => 0..extent,
        })
    }

    /// Writes the border of a tensor of the padded shape.
    fn fill(&self, whole: &mut TensorRef<T, DynRank>) -> Result<(), Error> {
        if whole.is_empty() {
            return Ok(());
        }
        let axes = (0..self.padded.rank()).filter(|&axis| self.widths[axis] != (0, 0));
        // The one buffer that can be large is allocated first, so a refusal has written nothing.
        let mut room = 0;
        for axis in axes.clone() {
            if let AxisMode::Compute(mode, _) = self.rule(axis)? {
                let (before, after) = self.widths[axis];
                room = room.max(mode.room(whole.extent(axis) - before - after, whole.len()));
            }
        }
        let mut scratch = with_room(self.op, room)?;
        for axis in axes {
            match self.rule(axis)? {
                AxisMode::Copy(mode) => {
                    let [front, inside, back] = self.split(whole.view_mut(), axis);
                    let starts = [
                        -front.extent(axis).cast_signed(),
                        inside.extent(axis).cast_signed(),
                    ];
                    for (mut side, start) in [front, back].into_iter().zip(starts) {
                        let mut origin = [0; DynRank::MAX];
                        origin[axis] = start;
                        if !side.is_empty() {
                            inside.try_crop_padded_into(
                                &mut side,
                                &origin[..self.padded.rank()],
                                mode,
                            )?;
                        }
                    }
                }
                AxisMode::Values(values, _) => {
                    let values = stretch(values, self.op, whole.shape())?;
                    let [mut front, _, mut back] = self.split(whole.view_mut(), axis);
                    let [first, _, last] = self.split(values, axis);
                    front.assign(&first);
                    back.assign(&last);
                }
                AxisMode::Compute(mode, compute) => {
                    let mut known = self.known(whole.view_mut(), axis);
                    if !known.is_empty() {
                        compute(mode, &mut known, axis, self.widths[axis], &mut scratch);
                    }
                }
            }
        }
        Ok(())
    }
}
