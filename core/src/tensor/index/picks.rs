//! Checked access to listed positions.
//!
//! A position may pick from several neighbouring axes at once, as a mask does. It then counts
//! through those axes in row-major order.
//!
//! The positions come from an iterator, and are read in batches, so there is never a list of them
//! all. A position that is out of bounds stops the work when some elements may already be written.
//! Callers must therefore check the positions first.

use super::positions::only_value;
use crate::kernel::slabs::{gather_in_slabs, slab_count};
use crate::kernel::{self, Source};
use crate::layout::{Offsets, StridedLayout, advance};
use crate::shape::{resolve_index, same_extents, spliced};
use crate::tensor::raw::Raw;
use crate::tensor::{Tensor, TensorRef};
use crate::{DynRank, Element, Error, Shape, Span};
use core::ops::Range;

const BATCH: usize = 1024;

/// A layout in which the axes that are picked from have been replaced by the single axis `axis`,
/// with one position for each pick.
///
/// To find an element, take its index within `shape`, and replace the position on `axis` with the
/// [step](Self::next_steps) of that pick. Multiplying by `strides` then gives its offset from
/// `first`.
struct Picked<'a> {
    op: &'static str,
    shape: DynRank,
    strides: [isize; DynRank::MAX],
    axis: usize,
    first: isize,
    /// The extents and strides of the axes that are picked from.
    run: (&'a [usize], &'a [isize]),
}

impl<'a> Picked<'a> {
    /// The layout for `count` picks from the `axes` of a tensor with these extents and strides.
    #[inline]
    fn new(
        op: &'static str,
        (extents, old_strides): (&'a [usize], &'a [isize]),
        axes: Range<usize>,
        count: usize,
    ) -> Result<Self, Error> {
        let shape = spliced(op, extents, axes.clone(), &[count])?;
        let (axis, run) = (
            axes.start,
            (&extents[axes.clone()], &old_strides[axes.clone()]),
        );
        let (first, stride) = match run.1 {
            &[stride] => (0, stride),
            // Several axes have no common stride. So the new axis gets a stride of 1, and a step is
            // an offset in elements from the lowest one that these axes reach.
            strides => {
                let lowest = run
                    .0
                    .iter()
                    .zip(strides)
                    .fold(0, |lowest, (&extent, &stride)| {
                        advance(lowest, extent.saturating_sub(1), stride.min(0))
                    });
                (lowest, 1)
            }
        };
        let (mut strides, after) = ([stride; DynRank::MAX], &old_strides[axes.end..]);
        strides[..axis].copy_from_slice(&old_strides[..axis]);
        strides[axis + 1..][..after.len()].copy_from_slice(after);
        Ok(Self {
            op,
            shape,
            strides,
            axis,
            first,
            run,
        })
    }

    /// Divides the picks into batches, and gives the range of each.
    #[inline]
    fn batches(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let count = self.shape.borrow_extents()[self.axis];
        (0..count)
            .step_by(BATCH)
            .map(move |start| start..count.min(start + BATCH))
    }

    /// Reads and checks one position for each of `steps`. It stores each as a step, which is the
    /// number by which to multiply the stride of `axis`.
    fn next_steps(
        &self,
        steps: &mut [usize],
        positions: &mut impl Iterator<Item = usize>,
    ) -> Result<(), Error> {
        let (extents, strides) = self.run;
        let extent = extents.iter().product();
        for step in steps.iter_mut() {
            let position = positions.next().expect("there are enough positions");
            *step = resolve_index(self.op, self.axis, position as i128, extent)?;
        }
        if extents.len() != 1 {
            for step in steps {
                let (mut rest, mut offset) = (*step, 0);
                for (&extent, &stride) in extents.iter().zip(strides).rev() {
                    (rest, offset) = (rest / extent, advance(offset, rest % extent, stride));
                }
                *step = offset.wrapping_sub(self.first).cast_unsigned();
            }
        }
        Ok(())
    }

    /// Copies the picked elements to `dst`. If it returns `Ok`, it has written every element of
    /// `dst`.
    ///
    /// # Safety
    /// This was made from the layout of `source`. `dst` keeps the layout invariant for a mutable
    /// borrow, though it may be uninitialized.
    unsafe fn copy<T: Element>(
        &self,
        dst: &Raw<T, DynRank>,
        source: &TensorRef<T, impl Shape>,
        positions: &mut impl Iterator<Item = usize>,
    ) -> Result<(), Error> {
        let (op, axis, mut steps) = (self.op, self.axis, [0; BATCH]);
        same_extents(op, &self.shape.extents(), &dst.layout.extents())?;
        // An empty result may still have more positions than could ever be read.
        if dst.layout.is_empty() {
            return Ok(());
        }
        let src = Source {
            ptr: source.as_ptr().wrapping_offset(self.first).cast(),
            strides: &self.strides[..self.shape.rank()],
        };
        for batch in self.batches() {
            let steps = &mut steps[..batch.len()];
            self.next_steps(steps, positions)?;
            let part =
                dst.part(|layout| layout.narrow_axis::<DynRank>(op, axis, Span::from(batch)))?;
            let (extents, size, dst) = (part.layout.extents(), size_of::<T>(), part.target());
            // SAFETY: `source` is borrowed, and the caller lets us write `dst`. Their other extents
            // agree, and each step is checked. Only elements that may cross threads get the pool.
            unsafe {
                match slab_count(source.threads(), &extents, size) {
                    ..2 => kernel::gather(size, &extents, dst, src, axis, steps),
                    count => gather_in_slabs(count, size, (&extents, dst), src, (axis, steps)),
                }
            }
        }
        Ok(())
    }

    /// The offsets along some of the axes other than the picked one.
    #[inline]
    fn offsets(&self, axes: Range<usize>) -> Result<Offsets<DynRank>, Error> {
        let shape = DynRank::assume(&self.shape.extents()[axes.clone()], axes.len());
        let layout = StridedLayout::strided(self.op, shape, &self.strides[axes])?;
        Ok(Offsets::new(&layout))
    }
}

/// Copies `count` positions of `axes` into a new tensor of `shape`, which must have the right
/// number of elements.
///
/// `positions` is called only after the allocation has succeeded, so a result that is too large is
/// refused before any position is read.
pub fn copy_at<T: Element, S: Shape, O: Shape, P: Iterator<Item = usize>>(
    source: &TensorRef<T, S>,
    op: &'static str,
    (axes, count): (Range<usize>, usize),
    positions: impl FnOnce() -> Result<P, Error>,
    shape: O,
) -> Result<Tensor<T, O>, Error> {
    let extents = source.extents();
    let picked = Picked::new(op, (&extents, source.strides()), axes, count)?;
    let write = |new: Raw<T, O>| {
        let new = new.part(|layout| layout.reshape(op, picked.shape))?;
        let mut positions = positions()?;
        // SAFETY: `source` is borrowed, and the new elements are not shared yet.
        unsafe { picked.copy(&new, source, &mut positions) }
    };
    // SAFETY: `write` has written each element if it succeeds.
    unsafe { Tensor::build(op, shape, write) }
}

/// As `copy_at`, into a `target` that has one axis of `count` in place of `axes`.
pub fn copy_at_into<T: Element, S: Shape>(
    source: &TensorRef<T, S>,
    op: &'static str,
    target: &mut TensorRef<T, DynRank>,
    (axes, count): (Range<usize>, usize),
    positions: &mut impl Iterator<Item = usize>,
) -> Result<(), Error> {
    let extents = source.extents();
    let picked = Picked::new(op, (&extents, source.strides()), axes, count)?;
    // SAFETY: `source` is borrowed, and `target` mutably.
    unsafe { picked.copy(&target.raw, source, positions) }
}

/// Calls `f` on each element that `copy_at` would copy, in order, with the next of `values`, of
/// which there are as many.
pub fn update_at<T: Element, S: Shape>(
    target: &mut TensorRef<T, S>,
    op: &'static str,
    (axes, count): (Range<usize>, usize),
    positions: impl Iterator<Item = usize> + Clone,
    values: &TensorRef<T, DynRank>,
    f: impl Fn(&mut T, T),
) -> Result<(), Error> {
    let extents = target.extents();
    let picked = Picked::new(op, (&extents, target.strides()), axes, count)?;
    assert_eq!(
        StridedLayout::row_major(op, picked.shape)?.len(),
        values.len()
    );
    if values.is_empty() {
        return Ok(());
    }
    // The last axes whose elements lie side by side make a row.
    let (extents, axis) = (picked.shape.extents(), picked.axis);
    let (mut end, mut row_len) = (extents.len(), 1);
    while end > axis + 1 && (extents[end - 1] == 1 || picked.strides[end - 1] == row_len as isize) {
        (end, row_len) = (end - 1, row_len * extents[end - 1]);
    }
    let (outer, inner) = (picked.offsets(0..axis)?, picked.offsets(axis + 1..end)?);
    let origin = target.raw.ptr;
    let (single, mut done) = (only_value(values.view()), 0);
    let (mut values, contiguous) = (values.iter(), values.as_slice());
    let mut update_row = |offset: isize| {
        // SAFETY: this is the offset of an element, the first of `row_len` side by side. `target`
        // is mutably borrowed, and no other row is borrowed meanwhile.
        let row =
            unsafe { core::slice::from_raw_parts_mut(origin.offset(offset).as_ptr(), row_len) };
        let update = |(element, &value): (&mut T, &T)| f(element, value);
        match (single, contiguous) {
            (Some(value), _) => row.iter_mut().for_each(|element| f(element, value)),
            (_, Some(all)) => row.iter_mut().zip(&all[done..][..row_len]).for_each(update),
            _ => row.iter_mut().zip(&mut values).for_each(update),
        }
        done += row_len;
    };
    let (mut steps, mut rest) = ([0; BATCH], positions.clone());
    for (number, block) in outer.enumerate() {
        // If all the positions fit in one batch, their steps are computed once and used for every
        // outer position. Otherwise the positions are read again for each.
        let is_new = number == 0 || count > BATCH;
        if is_new && number > 0 {
            rest = positions.clone();
        }
        for batch in picked.batches() {
            let steps = &mut steps[..batch.len()];
            if is_new {
                picked.next_steps(steps, &mut rest)?;
            }
            for &step in &*steps {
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
    }
    Ok(())
}
