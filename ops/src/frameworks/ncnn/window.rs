//! The window that each form of the layer takes.

use super::params::{Crop, Form, invalid};
use super::{OP, OPEN};
use crate::__ops::{errors, resolve_axis, same_len};
use crate::{Error, Shape, Span, Split, TensorRef, View};
use alloc::format;

/// The start and the length on one axis.
type Window = (i128, i128);

impl Crop {
    /// Crops by the layer's own parameters, as a view.
    ///
    /// A size is cut down to what the two offsets leave. In the lists, a start of -233 is 0, an end
    /// of 0 or -233 is the end of the axis, other negative bounds count from that end, and only
    /// the end clamps.
    ///
    /// ```
    /// use rankwise::{ncnn, prelude::*};
    ///
    /// let layer = ncnn::Crop::from_params([(0, [1]), (3, [2])])?;
    /// assert_eq!(layer.apply(&Tensor::from([1, 2, 3, 4]))?.to_vec(), [2, 3]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the layer needs a second input, the rank is not 1 to 4, a list is too short, there is no
    /// such axis, or the window is empty or reaches outside the input, which ncnn does not check.
    pub fn apply<'a, T, S: Shape>(
        &self,
        input: &'a TensorRef<T, S>,
    ) -> Result<View<'a, T, S::Erased>, Error> {
        let extents = input.extents();
        let slots = slots(extents.len())?;
        match self.form() {
            Form::Slices => {
                let windows = self.slices(&extents)?;
                crop(input, |axis| windows[axis])
            }
            Form::Offsets => crop(input, |axis| self.offset_window(slots[axis], extents[axis])),
            _ => Err(invalid(
                "the layer sets no size, so it needs a second input".into(),
            )),
        }
    }

    /// Crops from the layer's offsets to the extents of a `reference` blob. An axis that the
    /// reference lacks counts as 1, and if the ranks differ, all channels are kept.
    ///
    /// ```
    /// use rankwise::{ncnn, prelude::*};
    ///
    /// let layer = ncnn::Crop::from_params([(0, [1])])?;
    /// assert_eq!(layer.apply_reference(&Tensor::from([1, 2, 3, 4]), &[2])?.to_vec(), [2, 3]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a rank is not 1 to 4, or the window is empty or reaches outside the input.
    pub fn apply_reference<'a, T, S: Shape>(
        &self,
        input: &'a TensorRef<T, S>,
        reference: &[usize],
    ) -> Result<View<'a, T, S::Erased>, Error> {
        let (own, mut sizes) = (slots(input.rank())?, [1; 4]);
        for (&slot, &extent) in slots(reference.len())?.iter().zip(reference) {
            sizes[slot] = extent;
        }
        if reference.len() != input.rank() {
            sizes[0] = input.extents()[0];
        }
        crop(input, |axis| {
            (self.offsets[own[axis]].into(), sizes[own[axis]] as i128)
        })
    }

    /// Crops to the window in a parameter `blob`: the offsets and then the sizes, each in the order
    /// w, h, c, or w, h, d, c for an input of rank 4.
    ///
    /// ```
    /// use rankwise::{ncnn, prelude::*};
    ///
    /// let layer = ncnn::Crop::from_params([(0, [-233])])?;
    /// let x = Tensor::from([1, 2, 3, 4]);
    /// assert_eq!(layer.apply_param_blob(&x, &[1, 0, 0, 2, 1, 1])?.to_vec(), [2, 3]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If id 0 is not -233, the rank is not 1 to 4, the blob is too short, or the window is empty or
    /// reaches outside the input.
    pub fn apply_param_blob<'a, T, S: Shape>(
        &self,
        input: &'a TensorRef<T, S>,
        blob: &[i32],
    ) -> Result<View<'a, T, S::Erased>, Error> {
        if self.offsets[3] != OPEN {
            return Err(invalid(format!(
                "id 0 is {}, and must be {OPEN} for a parameter blob",
                self.offsets[3]
            )));
        }
        let rank = slots(input.rank())?.len();
        let first_size = rank.max(3);
        at_least("integers in the parameter blob", first_size + rank, blob)?;
        crop(input, |axis| {
            let i = rank - 1 - axis;
            (blob[i].into(), blob[first_size + i].into())
        })
    }

    #[inline]
    fn offset_window(&self, slot: usize, extent: usize) -> Window {
        let start = i128::from(self.offsets[slot]);
        let left = extent as i128 - start - i128::from(self.end_offsets[slot]);
        match self.sizes[slot] {
            OPEN => (start, left),
            size => (start, left.min(size.into())),
        }
    }

    #[inline]
    fn slices(&self, extents: &[usize]) -> Result<[Window; 4], Error> {
        let count = if self.axes.is_empty() {
            extents.len()
        } else {
            self.axes.len()
        };
        at_least("starts", count, &self.starts)?;
        at_least("ends", count, &self.ends)?;
        let mut windows = [(0, 0); 4];
        for (window, &extent) in windows.iter_mut().zip(extents) {
            window.1 = extent as i128;
        }
        for i in 0..count {
            let axis = self.axes.get(i).map_or(i as i128, |&axis| axis.into());
            let axis = resolve_axis(OP, axis, extents.len())?;
            let extent = extents[axis] as i128;
            let start = match self.starts[i] {
                OPEN => 0,
                start @ 0.. => start.into(),
                start => extent + i128::from(start),
            };
            let end = match self.ends[i] {
                OPEN => extent,
                end @ 1.. => extent.min(end.into()),
                end => extent + i128::from(end),
            };
            windows[axis] = (start, end - start);
        }
        Ok(windows)
    }
}

/// For each axis of a blob of this rank, its index in the order c, d, h, w.
#[inline]
fn slots(rank: usize) -> Result<&'static [usize], Error> {
    match rank {
        1 => Ok(&[3]),
        2 => Ok(&[2, 3]),
        3 => Ok(&[0, 2, 3]),
        4 => Ok(&[0, 1, 2, 3]),
        _ => Err(invalid(format!(
            "a blob has rank {rank}, and must have 1 to 4 axes"
        ))),
    }
}

#[inline]
fn at_least(what: &'static str, expected: usize, list: &[i32]) -> Result<(), Error> {
    same_len(OP, what, expected, list.len().min(expected))
}

fn crop<T, S: Shape>(
    input: &TensorRef<T, S>,
    window: impl Fn(usize) -> Window,
) -> Result<View<'_, T, S::Erased>, Error> {
    for (axis, &extent) in input.extents().iter().enumerate() {
        let (op, (start, len)) = (OP, window(axis));
        if len < 1 {
            return Err(errors::too_small(op, axis, "size", len, 1));
        } else if start < 0 || start + len > extent as i128 {
            return Err(errors::window_out_of_bounds(op, axis, start, len, extent));
        }
    }
    input.try_slice_with(|axis, _| {
        let (start, len) = window(axis);
        Span::window(start, len)
    })
}
