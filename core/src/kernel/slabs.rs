//! Cuts the output of a copy, a pad, a gather or a zip into slabs, and runs the kernel on each.

use super::contract::{Source, Target};
use super::copy::copier::copy;
use super::pad::padder::{Padding, pad};
use super::select::gather::gather;
use super::threads::{SHARE_BYTES, Threads, each_share};
#[cfg(feature = "rayon")]
use super::zip::{Pointers, Sequence, Strided, for_each_row};
use crate::shape::List;

/// The addresses of a kernel's operands, on their way to other threads.
struct Sent<Operands>(Operands);
// SAFETY: these hold only addresses and shared slices of strides. Nothing is reached through them
// but by the unsafe functions below, whose callers promise that the elements may cross threads.
unsafe impl Sync for Sent<(Target<'_>, Source<'_>)> {}
// SAFETY: the same holds for the operands of a zip.
#[cfg(feature = "rayon")]
unsafe impl Sync for Sent<&[Strided<'_>]> {}

impl<Operands: Copy> Sent<Operands> {
    /// A closure that used the field would capture it without the wrapper.
    fn get(&self) -> Operands {
        self.0
    }
}

/// Some positions of one axis, with all of the others.
struct Slab {
    axis: usize,
    start: isize,
    extents: List<usize>,
}

impl Slab {
    /// The bytes from the first element of an operand to its first in this slab.
    fn offset(&self, strides: &[isize], size: usize) -> isize {
        self.start * strides[self.axis] * size.cast_signed()
    }
}

/// Into how many slabs to cut an output whose elements take `size` bytes of work each.
#[inline]
pub fn slab_count(threads: Threads, extents: &[usize], size: usize) -> usize {
    if threads == Threads::One || extents.is_empty() {
        return 1;
    }
    let bytes = extents.iter().product::<usize>().saturating_mul(size);
    threads.shares(bytes, SHARE_BYTES)
}

/// Calls `job` on the pool for at most `count` slabs, which cover an output of these `strides` once.
fn each_slab(count: usize, extents: &[usize], strides: &[isize], job: &(dyn Fn(Slab) + Sync)) {
    // The outermost axis that divides about evenly keeps each thread in memory of its own.
    let evenness = |axis: usize| match extents[axis].is_multiple_of(count) {
        true => 8 * count,
        false => extents[axis].min(8 * count),
    };
    let merit = |&axis: &usize| {
        (
            extents[axis] > 1,
            evenness(axis),
            strides[axis].unsigned_abs(),
        )
    };
    let axis = (0..extents.len()).max_by_key(merit).unwrap_or(0);
    let (extent, len) = (extents[axis], extents[axis].div_ceil(count));
    each_share(extent.div_ceil(len), &|number| {
        let (start, mut own) = (number * len, List::new());
        extents.iter().for_each(|&extent| own.push(extent));
        own[axis] = len.min(extent - start);
        job(Slab {
            axis,
            start: start.cast_signed(),
            extents: own,
        });
    });
}

/// [`copy`] in `count` slabs.
///
/// # Safety
/// As for `copy`, and the elements may cross threads.
pub unsafe fn copy_in_slabs(
    count: usize,
    size: usize,
    extents: &[usize],
    dst: Target,
    src: Source,
) {
    let whole = Sent((dst, src));
    each_slab(count, extents, dst.strides, &|slab| {
        let (mut dst, mut src) = whole.get();
        dst.ptr = dst.ptr.wrapping_offset(slab.offset(dst.strides, size));
        src.ptr = src.ptr.wrapping_offset(slab.offset(src.strides, size));
        // SAFETY: these are parts of the caller's operands. The positions of a destination are
        // distinct, so no two slabs write the same element.
        unsafe { copy(size, &slab.extents, dst, src) }
    });
}

/// [`pad`] in `count` slabs.
///
/// # Safety
/// As for `pad`, and the elements may cross threads.
pub unsafe fn pad_in_slabs(
    count: usize,
    size: usize,
    (to, dst): (&[usize], Target),
    (from, src): (&[usize], Source),
    origin: &[isize],
    padding: Padding,
) {
    let whole = Sent((dst, src));
    each_slab(count, to, dst.strides, &|slab| {
        let ((mut dst, src), mut moved) = (whole.get(), List::new());
        dst.ptr = dst.ptr.wrapping_offset(slab.offset(dst.strides, size));
        origin.iter().for_each(|&first| moved.push(first));
        moved[slab.axis] += slab.start;
        // SAFETY: the slab's window lies inside the caller's. The positions of a destination are
        // distinct, so no two slabs write the same element.
        unsafe { pad(size, &slab.extents, dst, from, src, &moved, padding) }
    });
}

/// [`gather`] in `count` slabs.
///
/// # Safety
/// As for `gather`, and the elements may cross threads.
pub unsafe fn gather_in_slabs(
    count: usize,
    size: usize,
    (extents, dst): (&[usize], Target),
    src: Source,
    (axis, steps): (usize, &[usize]),
) {
    let whole = Sent((dst, src));
    each_slab(count, extents, dst.strides, &|slab| {
        let ((mut dst, mut src), mut steps) = (whole.get(), steps);
        dst.ptr = dst.ptr.wrapping_offset(slab.offset(dst.strides, size));
        if slab.axis == axis {
            steps = &steps[slab.start.cast_unsigned()..][..slab.extents[axis]];
        } else {
            src.ptr = src.ptr.wrapping_offset(slab.offset(src.strides, size));
        }
        // SAFETY: these are parts of the caller's operands, with their steps. The positions of a
        // destination are distinct, so no two slabs write the same element.
        unsafe { gather(size, &slab.extents, dst, src, axis, steps) }
    });
}

/// [`for_each_row`] in `count` slabs, and in any order.
///
/// # Safety
/// As for `for_each_row`, and the elements of all the operands may cross threads.
#[cfg(feature = "rayon")]
pub unsafe fn rows_in_slabs(
    count: usize,
    extents: &[usize],
    operands: &[Strided],
    body: &(dyn Fn(&Pointers, usize) + Sync),
) {
    let whole = Sent(operands);
    each_slab(count, extents, operands[0].strides, &|slab| {
        let mut parts = List::new();
        for &operand in whole.get() {
            let ptr = operand
                .ptr
                .wrapping_offset(slab.offset(operand.strides, operand.size));
            parts.push(Strided { ptr, ..operand });
        }
        // SAFETY: these are parts of the caller's operands. The positions of the output are
        // distinct, so no two slabs write the same element.
        unsafe {
            for_each_row(&slab.extents, &parts, Sequence::Any, &mut |row, len| {
                body(row, len)
            })
        }
    });
}
