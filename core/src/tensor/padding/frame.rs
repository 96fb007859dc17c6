//! Padding one axis at a time, so that each can have its own mode, and a mode can compute.

use super::rules::{AxisMode, Rules};
use crate::layout::{pad_sides, resolve_pad};
use crate::shape::side;
use crate::tensor::owned::with_room;
use crate::tensor::padding::window::read_window;
use crate::tensor::view::stretch;
use crate::{DynRank, Element, Error, Pad, PadMode, Shape, Split, Tensor, TensorRef, Viewable};
use alloc::vec::Vec;

/// A new tensor of `source` with any `border`.
pub fn pad_axis_by_axis<T: Element, S: Shape, O: Shape>(
    source: &TensorRef<T, S>,
    widths: &Pad<S, O>,
    border: &dyn Rules<T>,
) -> Result<Tensor<T, O>, Error> {
    let op = "pad";
    let (shape, origin) = resolve_pad(widths, op, source.shape())?;
    let frame = Frame::new(op, shape, widths, border)?;
    // The result is first padded with a filler, which `frame.fill` then overwrites, so any
    // value of the type will do. If the source is empty and the result is not, then some axis
    // must be padded with a constant, and we take that.
    let constants = (0..source.rank()).filter_map(|axis| frame.rule(axis).ok()?.constant());
    let Some(filler) = source.iter().copied().chain(constants).next() else {
        return Tensor::from_vec(Vec::new(), shape);
    };
    let origin = &origin[..source.rank()];
    let mut result = read_window(source, op, origin, shape, PadMode::Constant(filler))?;
    frame.fill(&mut result.view_mut().into_dyn())?;
    Ok(result)
}

/// A border and its widths, which have been checked against the padded shape.
pub struct Frame<'a, T, S: Shape> {
    op: &'static str,
    padded: S,
    widths: [(usize, usize); DynRank::MAX],
    border: &'a dyn Rules<T>,
}

impl<'a, T: Element, S: Shape> Frame<'a, T, S> {
    /// The caller has checked that `given` has widths for each axis, and that they fit in `padded`.
    pub fn new<In: Shape, Out, Way>(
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
                AxisMode::Values(values, as_side) => {
                    as_side(&values.extents()).check_stretch(
                        op,
                        side::<S>(&padded.extents()),
                        0,
                    )?;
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
    pub fn fill(&self, whole: &mut TensorRef<T, DynRank>) -> Result<(), Error> {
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
