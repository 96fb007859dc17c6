//! Copies several views end to end into one new tensor.

use super::engine::copy;
use crate::kernel::threads::Threads;
use crate::kernel::{self, MAX_CHANNELS, Source, Target};
use crate::layout::advance;
use crate::plan::loops::CACHE_LINE;
use crate::shape::{List, resolve_axis, same_extent, same_rank, shape_of, to_extent};
use crate::tensor::raw::Raw;
use crate::tensor::{Tensor, View};
use crate::{DynRank, Element, Error, Shape, Span};

/// The `count` views `part(0)`, `part(1)` and so on, joined along `axis`, for an operation
/// called `op`.
pub fn concatenate<'a, T: Element, S: Shape, O: Shape>(
    op: &'static str,
    axis: usize,
    count: usize,
    part: impl Fn(usize) -> Result<View<'a, T, S>, Error>,
) -> Result<Tensor<T, O>, Error> {
    let first = part(0)?.extents();
    resolve_axis(op, axis as i128, first.len())?;
    let checked = |number| {
        let view = part(number)?;
        same_rank(op, first.len(), view.rank())?;
        let mut others = (0..first.len()).filter(|&other| other != axis);
        others.try_for_each(|other| same_extent(op, other, first[other], view.extents()[other]))?;
        Ok((view, view.extents()[axis]))
    };
    let total = (0..count).try_fold(0, |total, number| {
        to_extent(op, axis, total as i128 + checked(number)?.1 as i128)
    })?;
    let mut extents = S::axes(0);
    extents[..first.len()].copy_from_slice(&first);
    extents[axis] = total;

    let extents = &extents[..first.len()];

    // The parts are checked again as they are copied. `part` is a closure from safe code, so it
    // might return different views the second time, and that must not cause undefined behaviour.
    let write = |new: Raw<T, O>| {
        // SAFETY: the new elements are row-major and nobody else's, and the other extents agree.
        if count <= MAX_CHANNELS && unsafe { interleave(op, &new, axis, count, &checked) }? {
            return Ok(());
        }
        let (outer, block) = blocks(extents, axis, count, size_of::<T>());
        let mut start = 0;
        loop {
            let rows = outer.map(|outer| Span::window(start, block.min(extents[outer] - start)));
            let in_block = |other| rows.filter(|_| Some(other) == outer);
            let mut written = 0;
            for number in 0..count {
                let (view, len) = checked(number)?;
                let span = |other| {
                    if other == axis {
                        Some(Span::window(written, len))
                    } else {
                        in_block(other)
                    }
                };
                let place =
                    new.part(|layout| layout.narrow::<DynRank>(op, |other, _| Ok(span(other))))?;
                let source = view
                    .raw
                    .part(|layout| layout.narrow::<DynRank>(op, |other, _| Ok(in_block(other))))?;
                // SAFETY: the extents are equal, and the new elements are not shared yet.
                unsafe { copy(Threads::One, &place, &source) };
                written += len;
            }
            same_extent(op, axis, total, written)?;
            start += block;
            if outer.is_none_or(|outer| start >= extents[outer]) {
                return Ok(());
            }
        }
    };
    // SAFETY: `write` succeeds only if the parts cover the axis from end to end.
    unsafe { Tensor::build(op, shape_of(op, extents)?, write) }
}

/// Decides whether to write the result in blocks. Returns the axis to divide, if any, and how many
/// of its positions make a block.
///
/// If the parts are narrow, several of them write to each cache line of the result. In a large
/// result, copying one whole part after another would load each line once for each part. So all the
/// parts are copied for one block, before going on to the next.
fn blocks(extents: &[usize], axis: usize, parts: usize, size: usize) -> (Option<usize>, usize) {
    const BLOCK_BYTES: usize = 128 << 10;
    let bytes_from = |first: usize| {
        extents[first..]
            .iter()
            .product::<usize>()
            .saturating_mul(size)
    };
    let share_lines =
        parts <= 16 && bytes_from(axis) < parts * CACHE_LINE && bytes_from(0) > 4 * BLOCK_BYTES;
    match (0..axis).find(|&outer| share_lines && extents[outer] > 1) {
        Some(outer) => (Some(outer), (BLOCK_BYTES / bytes_from(outer + 1)).max(1)),
        None => (None, 0),
    }
}

/// If `new` is many pixels with at most four channels along `axis`, this writes all of it in one
/// pass and returns `true`. Otherwise it writes nothing and returns `false`.
///
/// # Safety
/// `new` is row-major, and nothing else accesses it. On each axis but `axis`, each part has the
/// same extent as `new`.
unsafe fn interleave<'a, T: Element, S: Shape, O: Shape>(
    op: &'static str,
    new: &Raw<T, O>,
    axis: usize,
    count: usize,
    part: &dyn Fn(usize) -> Result<(View<'a, T, S>, usize), Error>,
) -> Result<bool, Error> {
    let (extents, strides) = (new.layout.extents(), new.layout.strides());
    let total = extents[axis];
    if total > MAX_CHANNELS || strides[axis] != 1 || new.layout.len() < 512 {
        return Ok(false);
    }
    let (mut views, mut channels) = (List::new(), List::new());
    for number in 0..count {
        views.push(part(number)?);
    }
    same_extent(
        op,
        axis,
        total,
        views
            .iter()
            .fold(0, |sum, (_, len)| len.saturating_add(sum)),
    )?;
    for (view, len) in &*views {
        for channel in 0..*len {
            let ptr = view
                .as_ptr()
                .wrapping_offset(advance(0, channel, view.strides()[axis]))
                .cast();
            let strides = &view.strides()[..axis];
            channels.push(Source { ptr, strides });
        }
    }
    let mut pixels = List::new();
    for stride in &strides[..axis] {
        pixels.push(stride / total.cast_signed());
    }
    let (ptr, strides) = (new.ptr.as_ptr().cast(), &*pixels);
    // SAFETY: the caller lets us write `new`, and the parts are borrowed. The later axes have extent
    // 1, so each channel is one position of a part's axis, and together they make the pixels.
    Ok(unsafe {
        kernel::interleave(
            size_of::<T>(),
            &extents[..axis],
            Target { ptr, strides },
            &channels,
        )
    })
}

#[cfg(test)]
mod tests {
    use super::concatenate;
    use crate::{Rank, Split, Tensor};
    use core::cell::Cell;

    #[test]
    fn parts_that_change_between_two_looks_leave_nothing_unwritten() {
        let (x, looks) = (Tensor::from([1, 2, 3, 4]), Cell::new(0));
        let shrinking = |_| Ok(x.view().slice_axis(0, ..4 - looks.replace(looks.get() + 1)));
        assert!(concatenate::<_, _, Rank<1>>("concat", 0, 1, shrinking).is_err());
    }
}
