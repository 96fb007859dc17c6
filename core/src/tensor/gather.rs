//! Checked access to listed positions and masked rows, on which the `rankwise` crate builds its
//! indexing.

use super::raw::Raw;
use super::{Tensor, TensorRef, View};
use crate::kernel::{self, Source, Target, vectorized};
use crate::layout::{Layout, Offsets, advance, check_bytes};
use crate::shape::{check_rank, same_extents};
use crate::{DynRank, Element, Error, Shape};
use alloc::borrow::Cow;
use core::ops::Range;

/// A layout in which one `axis` stands for some listed positions of a run of axes.
///
/// With `steps[j]` in place of each `j` on that axis, an index within `shape` has the offset of an
/// element, counted from `first`.
struct Picked<'a> {
    shape: DynRank,
    strides: [isize; DynRank::MAX],
    axis: usize,
    first: isize,
    steps: Cow<'a, [usize]>,
}

impl<'a> Picked<'a> {
    /// The `positions` count through `axes` in row-major order.
    #[inline]
    fn new(
        op: &'static str,
        (extents, strides): (&[usize], &[isize]),
        axes: Range<usize>,
        positions: &'a [usize],
    ) -> Result<Self, Error> {
        let (axis, run) = (axes.start, &extents[axes.clone()]);
        let rank = extents.len() - run.len() + 1;
        check_rank::<DynRank>(op, rank)?;
        let extent = run.iter().product();
        if let Some(&index) = positions.iter().find(|&&position| position >= extent) {
            let index = index as i128;
            return Err(Error::IndexOutOfBounds {
                op,
                axis,
                index,
                extent,
            });
        }

        let (first, stride, steps) = if run.len() == 1 {
            (0, strides[axis], Cow::Borrowed(positions))
        } else {
            // The new axis runs over every offset, from the lowest that these axes reach.
            let run = || run.iter().zip(&strides[axes.clone()]).rev();
            let lowest = run().fold(0, |lowest, (&extent, &stride)| {
                advance(lowest, extent.saturating_sub(1), stride.min(0))
            });
            let step = |&position: &usize| {
                let (mut rest, mut offset) = (position, 0);
                for (&extent, &stride) in run() {
                    (rest, offset) = (rest / extent, advance(offset, rest % extent, stride));
                }
                offset.wrapping_sub(lowest).cast_unsigned()
            };
            (lowest, 1, positions.iter().map(step).collect())
        };

        let (mut new_extents, mut new_strides) =
            ([positions.len(); DynRank::MAX], [stride; DynRank::MAX]);
        for (new, old) in (0..axis)
            .chain(axis + 1..rank)
            .zip((0..axis).chain(axes.end..))
        {
            (new_extents[new], new_strides[new]) = (extents[old], strides[old]);
        }
        let shape = DynRank::assume(&new_extents, rank);
        Ok(Self {
            shape,
            strides: new_strides,
            axis,
            first,
            steps,
        })
    }

    /// # Safety
    /// `origin` is the first element of the layout that this was made from, and is borrowed. `dst`
    /// keeps the kernels' contract for `self.shape`.
    #[inline]
    unsafe fn copy<T: Element>(&self, dst: Target, origin: *const T) {
        let src = Source {
            ptr: origin.wrapping_offset(self.first).cast(),
            strides: &self.strides[..self.shape.rank()],
        };
        // SAFETY: the caller's promise, and `new` has checked each position.
        unsafe {
            kernel::gather(
                size_of::<T>(),
                &self.shape.extents(),
                dst,
                src,
                self.axis,
                &self.steps,
            )
        }
    }

    /// The offsets along some of the axes other than the picked one.
    #[inline]
    fn offsets(&self, op: &'static str, axes: Range<usize>) -> Result<Offsets<DynRank>, Error> {
        let shape = DynRank::assume(&self.shape.extents()[axes.clone()], axes.len());
        Ok(Offsets::new(&Layout::strided(
            op,
            shape,
            &self.strides[axes],
        )?))
    }
}

impl<T: Element, S: Shape> TensorRef<T, S> {
    /// A copy of the `positions`, which count through `axes` in row-major order. `shape` has as
    /// many elements as that makes.
    #[doc(hidden)]
    pub fn copy_at<O: Shape>(
        &self,
        op: &'static str,
        axes: Range<usize>,
        positions: &[usize],
        shape: O,
    ) -> Result<Tensor<T, O>, Error> {
        let picked = Picked::new(op, (&self.extents(), self.strides()), axes, positions)?;
        let write = |new: Raw<T, O>| {
            let flat = Layout::row_major(op, picked.shape)?;
            assert_eq!(flat.len(), new.layout.len());
            let dst = Target {
                ptr: new.ptr.as_ptr().cast(),
                strides: flat.strides(),
            };
            // SAFETY: `flat` covers exactly the new elements, which are nobody else's.
            unsafe { picked.copy(dst, self.as_ptr()) };
            Ok(())
        };
        // SAFETY: `write` writes each element.
        unsafe { Tensor::build(op, shape, write) }
    }

    /// As `copy_at`, into a `target` that has one axis in place of `axes`.
    #[doc(hidden)]
    pub fn copy_at_into(
        &self,
        op: &'static str,
        target: &mut TensorRef<T, DynRank>,
        axes: Range<usize>,
        positions: &[usize],
    ) -> Result<(), Error> {
        let picked = Picked::new(op, (&self.extents(), self.strides()), axes, positions)?;
        same_extents(op, &picked.shape.extents(), &target.extents())?;
        // SAFETY: `target` has those extents, and is mutably borrowed.
        unsafe { picked.copy(target.raw.target(), self.as_ptr()) };
        Ok(())
    }

    /// Calls `f` on each element that `copy_at` would copy, in order, with the next of `values`, of
    /// which there are as many.
    #[doc(hidden)]
    pub fn update_at(
        &mut self,
        op: &'static str,
        axes: Range<usize>,
        positions: &[usize],
        values: &TensorRef<T, DynRank>,
        f: impl Fn(&mut T, T),
    ) -> Result<(), Error> {
        let picked = Picked::new(op, (&self.extents(), self.strides()), axes, positions)?;
        assert_eq!(Layout::row_major(op, picked.shape)?.len(), values.len());
        if values.is_empty() {
            return Ok(());
        }
        // The last axes whose elements lie side by side make a row.
        let (extents, axis) = (picked.shape.extents(), picked.axis);
        let (mut end, mut row_len) = (extents.len(), 1);
        while end > axis + 1
            && (extents[end - 1] == 1 || picked.strides[end - 1] == row_len as isize)
        {
            (end, row_len) = (end - 1, row_len * extents[end - 1]);
        }
        let (outer, inner) = (
            picked.offsets(op, 0..axis)?,
            picked.offsets(op, axis + 1..end)?,
        );
        let origin = self.raw.ptr;
        let (mut values, contiguous) = (values.iter(), values.as_slice());
        let mut done = 0;
        let mut update_row = |offset: isize| {
            // SAFETY: this is the offset of an element, the first of `row_len` side by side. `self`
            // is mutably borrowed, and no other row is borrowed meanwhile.
            let row =
                unsafe { core::slice::from_raw_parts_mut(origin.offset(offset).as_ptr(), row_len) };
            let update = |(element, &value): (&mut T, &T)| f(element, value);
            match contiguous {
                Some(all) => row.iter_mut().zip(&all[done..][..row_len]).for_each(update),
                None => row.iter_mut().zip(&mut values).for_each(update),
            }
            done += row_len;
        };
        for block in outer {
            for &step in picked.steps.iter() {
                let item = advance(picked.first.wrapping_add(block), step, picked.strides[axis]);
                if end == axis + 1 {
                    update_row(item);
                } else {
                    inner
                        .clone()
                        .for_each(|row| update_row(item.wrapping_add(row)));
                }
            }
        }
        Ok(())
    }
}

impl<'a, T, S: Shape> View<'a, T, S> {
    /// Broadcast to `shape` as the source of an `assign` is, for an operation called `op`.
    #[doc(hidden)]
    pub fn stretch<O: Shape>(self, op: &'static str, shape: O) -> Result<View<'a, T, O>, Error> {
        let Raw { ptr, layout } = self.raw;
        check_bytes(op, &shape.extents(), 1)?;
        let layout = layout.stretch(op, shape)?;
        // SAFETY: rule 1 is checked, broadcasting keeps rule 2, and the borrow is shared.
        Ok(unsafe { View::new(Raw { ptr, layout }) })
    }
}

/// A contiguous mask, with the number of its `true`s.
#[derive(Clone, Copy, Debug)]
pub struct Flags<'a> {
    mask: &'a [bool],
    count: usize,
}

impl<'a> Flags<'a> {
    /// Counts the `true`s.
    #[inline]
    pub fn new(mask: &'a [bool]) -> Self {
        const LANES: usize = 128;
        let count = vectorized(
            #[inline(always)]
            || {
                let (blocks, rest) = mask.as_chunks::<LANES>();
                let mut count = rest.iter().filter(|&&keep| keep).count();
                // Counters of one byte fill a vector, and last for 255 blocks.
                for blocks in blocks.chunks(u8::MAX.into()) {
                    let mut lanes = [0_u8; LANES];
                    for block in blocks {
                        for lane in 0..LANES {
                            lanes[lane] += u8::from(block[lane]);
                        }
                    }
                    count += lanes.iter().map(|&lane| usize::from(lane)).sum::<usize>();
                }
                count
            },
        );
        Self { mask, count }
    }

    /// The number of `true`s.
    #[inline]
    pub fn count(self) -> usize {
        self.count
    }

    /// The selected rows of `source`, which has one for each flag, as a tensor of `shape`.
    pub fn pack<T: Element, O: Shape>(
        self,
        op: &'static str,
        source: &[T],
        shape: O,
    ) -> Result<Tensor<T, O>, Error> {
        // SAFETY: the new elements are contiguous and nobody else's, and `write` writes them all.
        unsafe {
            Tensor::build(op, shape, |new| {
                self.write(source, new.ptr.as_ptr(), new.layout.len());
                Ok(())
            })
        }
    }

    /// As `pack`, into a `target` of exactly the right length.
    pub fn pack_into<T: Element>(self, source: &[T], target: &mut [T]) {
        // SAFETY: `target` is mutably borrowed.
        unsafe { self.write(source, target.as_mut_ptr(), target.len()) }
    }

    /// Writes `len` elements, or panics if that is not the size of the selection.
    ///
    /// # Safety
    /// `target` has room for them, apart from `source` and the mask.
    unsafe fn write<T: Element>(self, source: &[T], target: *mut T, len: usize) {
        let row = source.len().checked_div(self.mask.len()).unwrap_or(0);
        assert!(source.len() == self.mask.len() * row && len == self.count * row);
        if len > 0 {
            let (size, source) = (row * size_of::<T>(), source.as_ptr().cast());
            // SAFETY: `source` has a row for each flag, and `target` room for each selected one.
            unsafe { kernel::compress(size, self.mask, target.cast(), self.count, source) };
        }
    }
}
