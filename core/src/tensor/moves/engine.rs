//! Hands tensors to the kernels that copy and pad.

use crate::kernel::slabs::{copy_in_slabs, pad_in_slabs, slab_count};
use crate::kernel::threads::Threads;
use crate::kernel::{self, Padding};
use crate::tensor::raw::Raw;
use crate::{Element, Shape};

/// A copy of up to this many bytes skips the planner if its shape is static, and compiles to a few
/// move instructions.
const TINY_BYTES: usize = 128;
/// A copy of up to this many elements skips the planner even if its extents are not static, because
/// planning would take longer than copying.
const TINY_LEN: usize = 16;

/// `dst[i] = src[i]`.
///
/// # Safety
/// Both have the same extents. `src` keeps the layout invariant for a shared borrow, and `dst` for a
/// mutable one, though it may be uninitialized. `threads` is `One`, or that of a tensor of `T`.
#[inline(always)]
pub unsafe fn copy<T: Element, S: Shape>(
    threads: Threads,
    dst: &Raw<T, S>,
    src: &Raw<T, impl Shape>,
) {
    let (extents, size) = (dst.layout.extents(), size_of::<T>());
    let (len, is_static) = (dst.layout.len(), S::COUNT.is_some());
    let is_tiny = matches!(S::RANK, Some(0..=3))
        && (is_static || len <= TINY_LEN)
        && len.saturating_mul(size.max(1)) <= TINY_BYTES;
    // SAFETY: the caller's two borrows are the kernels' contract, an `Element` has no padding, and
    // there are several slabs only if a `T` may cross threads.
    unsafe {
        if is_tiny {
            return copy_tiny(dst, src);
        }
        match slab_count(threads, &extents, size) {
            count @ 2.. => copy_in_slabs(count, size, &extents, dst.target(), src.source()),
            _ => kernel::copy(size, &extents, dst.target(), src.source()),
        }
    }
}

/// `dst[i] = src[origin + i]`, with `src` extended past its border.
///
/// # Safety
/// The same as for [`copy`], except that the extents may differ. The ranks are equal, and no
/// `origin + extent` overflows. For a constant border, `padding` holds the bytes of a `T`. For any
/// other border, `src` is not empty unless `dst` is.
#[inline]
pub unsafe fn pad<T: Element, O: Shape, S: Shape>(
    threads: Threads,
    dst: &Raw<T, O>,
    src: &Raw<T, S>,
    origin: &[isize],
    padding: Padding,
) {
    let (to, from, size) = (dst.layout.extents(), src.layout.extents(), size_of::<T>());
    let (dst, src) = (dst.target(), src.source());
    // SAFETY: the caller's borrows and window are the kernel's contract, an `Element` has no padding,
    // and there are several slabs only if a `T` may cross threads.
    unsafe {
        match slab_count(threads, &to, size) {
            count @ 2.. => pad_in_slabs(count, size, (&to, dst), (&from, src), origin, padding),
            _ => kernel::pad(size, &to, dst, &from, src, origin, padding),
        }
    }
}

/// Copies with plain loops over at most three axes. For a static shape, the compiler unrolls them
/// into a few moves.
///
/// # Safety
/// As for [`copy`].
#[inline(always)]
unsafe fn copy_tiny<T: Element, S: Shape>(dst: &Raw<T, S>, src: &Raw<T, impl Shape>) {
    let extents = dst.layout.extents();
    if dst.layout.is_empty() {
        return;
    }
    let axis = |from_last: usize| match extents.len().checked_sub(from_last) {
        Some(axis) => (
            extents[axis].cast_signed(),
            dst.layout.strides()[axis],
            src.layout.strides()[axis],
        ),
        None => (1, 0, 0),
    };
    let (planes, rows, columns) = (axis(3), axis(2), axis(1));
    let is_dense = (columns.1, columns.2) == (1, 1);
    for plane in 0..planes.0 {
        for row in 0..rows.0 {
            // SAFETY: by rule 2 of the layout invariant these are offsets of elements, and the two
            // sides share none.
            unsafe {
                let to = dst.ptr.offset(plane * planes.1 + row * rows.1);
                let from = src.ptr.offset(plane * planes.2 + row * rows.2);
                let bytes = columns.0.cast_unsigned() * size_of::<T>();
                if is_dense && S::STATIC.last().is_some_and(Option::is_some) {
                    to.copy_from_nonoverlapping(from, columns.0.cast_unsigned());
                } else if is_dense && (1..=32).contains(&bytes) {
                    kernel::move_short(to.as_ptr().cast(), from.as_ptr().cast(), bytes);
                } else {
                    (0..columns.0).for_each(|i| {
                        to.offset(i * columns.1)
                            .write(from.offset(i * columns.2).read())
                    });
                }
            }
        }
    }
}
