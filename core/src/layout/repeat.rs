//! Layouts that visit elements more than once, and so serve only shared views.

use super::{StridedLayout, check_size};
use crate::Error;
use crate::shape::{Shape, side};

impl<S: Shape> StridedLayout<S> {
    /// Stretches the layout to `shape` by NumPy's rule.
    pub fn broadcast<O: Shape>(
        &self,
        op: &'static str,
        shape: O,
    ) -> Result<StridedLayout<O>, Error> {
        if self.rank() > shape.rank() {
            return Err(side::<S>(&self.extents()).too_many_axes(op, side::<O>(&shape.extents())));
        }
        check_size(op, &shape.extents())?;
        self.stretch(op, shape)
    }

    /// Broadcasts to the shape of a layout that is already valid, so the size needs no check. As in
    /// NumPy's assignment, extra leading axes of extent 1 are dropped.
    #[inline(always)]
    pub fn stretch<O: Shape>(&self, op: &'static str, shape: O) -> Result<StridedLayout<O>, Error> {
        let (source, target) = (self.extents(), shape.borrow_extents());
        let (mut strides, mut needs_check) = (O::axes(0), false);
        for (own_axis, &from) in source.iter().enumerate() {
            match (own_axis + target.len()).checked_sub(source.len()) {
                Some(axis) if from == target[axis] => strides[axis] = self.strides[own_axis],
                _ => needs_check |= from != 1 || const { S::KINDS.symbols | O::KINDS.symbols != 0 },
            }
        }
        if needs_check {
            // The copies keep the layouts out of memory in the usual case.
            let (source, target) = (self.shape.extents(), shape.extents());
            side::<S>(&source).check_stretch(op, side::<O>(&target), 0)?;
        }
        drop(target);
        Ok(StridedLayout { shape, strides })
    }

    /// Makes a window of `size` at every `step` along `axis`. In the result, `axis` counts the
    /// windows, and a new last axis runs along each window.
    pub fn windows<O: Shape>(
        &self,
        op: &'static str,
        axis: usize,
        size: usize,
        step: usize,
    ) -> Result<StridedLayout<O>, Error> {
        let (extents, rank) = (self.extents(), self.rank());
        let (extent, stride) = (extents[axis], self.strides[axis]);
        if step == 0 {
            return Err(Error::ZeroStep { op, axis });
        } else if size == 0 {
            return Err(Error::TooSmall {
                op,
                axis,
                what: "size",
                value: 0,
                min: 1,
            });
        } else if size > extent {
            return Err(Error::WindowOutOfBounds {
                op,
                axis,
                start: 0,
                len: size as i128,
                extent,
            });
        }
        let windows = StridedLayout::<O>::from_fn(op, rank + 1, |i| match i {
            _ if i == rank => (size, stride),
            _ if i == axis => (
                (extent - size) / step + 1,
                stride.wrapping_mul(step.cast_signed()),
            ),
            _ => (extents[i], self.strides[i]),
        })?;
        check_size(op, &windows.extents())?;
        Ok(windows)
    }
}
