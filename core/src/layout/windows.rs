//! What `windows![..]` evaluates to.

use super::StridedLayout;
use super::written::Written;
use crate::Error;
use crate::shape::{DynRank, Shape, to_extent};
use core::marker::PhantomData;

/// The size and the step of a window on some of the axes, which take a tensor of shape `In` to a
/// view of shape `Out`. [`windows!`](crate::windows) makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use = "windows do nothing until they are applied to a tensor"]
pub struct Windows<In: Shape, Out> {
    /// `None` leaves an axis alone.
    pub(crate) sizes_and_steps: Written<In::Items<Option<(i128, i128)>>>,
    pub(crate) out: PhantomData<fn() -> Out>,
}

impl<S: Shape> StridedLayout<S> {
    /// Applies [`windows`](Self::windows) to each axis that has a size, and checks the result
    /// against `O`.
    pub fn sliding_windows<O: Shape>(
        &self,
        op: &'static str,
        windows: &Windows<S, O>,
    ) -> Result<StridedLayout<O>, Error> {
        let rank = self.rank();
        windows.sizes_and_steps.check_each(op, rank)?;
        let mut layout = self.cast::<DynRank>(op)?.layout;
        for axis in 0..rank {
            if let Some((size, step)) = windows.sizes_and_steps.get(axis, rank).flatten() {
                let (size, step) = (
                    not_negative(op, axis, "size", size)?,
                    not_negative(op, axis, "step", step)?,
                );
                layout = layout.windows(op, axis, size, step)?;
            }
        }
        Ok(layout.cast(op)?.layout)
    }
}

fn not_negative(
    op: &'static str,
    axis: usize,
    what: &'static str,
    value: i128,
) -> Result<usize, Error> {
    if value < 0 {
        let min = 1;
        return Err(Error::TooSmall {
            op,
            axis,
            what,
            value,
            min,
        });
    }
    to_extent(op, axis, value)
}
