//! Copies the positions of one axis that a list of indices names.

use super::axes::{Axes, Axis, Cursor};
use super::inner::Usage;
use super::moves::{move_bytes, prefetch};
use super::walk::walk;
#[cfg(target_arch = "x86_64")]
use super::{Path, avx2::wide};
use super::{Plan, Source, Target};

/// `dst[.., j, ..] = src[.., indices[j], ..]` on `axis`. The extents are the destination's.
///
/// # Safety
///
/// The contract of [the module](super). `extents[axis]` is `indices.len()`, and every index is a
/// position of the source's axis.
pub(crate) unsafe fn gather(
    size: usize,
    extents: &[usize],
    dst: Target,
    src: Source,
    axis: usize,
    indices: &[usize],
) {
    if size == 0 || extents.contains(&0) {
        return;
    }
    let axis_at = |k: usize| Axis::scaled(size, extents[k], dst.strides[k], src.strides[k]);
    let along = axis_at(axis);
    // A few close positions, such as channels, are quicker to copy one whole plane after another.
    let by_planes = indices.len() == 1 || (indices.len() <= 4 && along.dst.unsigned_abs() <= 4);
    let (mut item, mut outer) = (Plan::of_run(size), Axes::new());
    for k in (0..extents.len()).rev() {
        let other = axis_at(k);
        if k == axis || other.extent == 1 {
            continue;
        }
        if by_planes || other.dst.unsigned_abs() < along.dst.unsigned_abs() {
            item.add(other);
        } else {
            outer.push(other);
        }
    }
    item.finish(Usage::Repeated);

    let run = item.as_run();
    // SAFETY: each call copies the item at one position and its index, both in bounds.
    walk(
        &outer,
        Cursor {
            dst: dst.ptr,
            src: src.ptr,
        },
        &|at| unsafe {
            match run {
                Some(1) => pick_runs::<1>(along, indices, at),
                Some(2) => pick_runs::<2>(along, indices, at),
                Some(4) => pick_runs::<4>(along, indices, at),
                Some(8) => pick_runs::<8>(along, indices, at),
                #[cfg(target_arch = "x86_64")]
                Some(width)
                    if wide::PICKED.contains(&width)
                        && Path::current() == Path::Avx2
                        && wide::is_available() =>
                {
                    wide::pick_runs(width, along, indices, at)
                }
                Some(width @ 512..) => pick_long_runs(width, along, indices, at),
                Some(width) => each_pick(along, indices, at, |at| move_bytes(at, 0, width)),
                None => each_pick(along, indices, at, |at| item.run(at.dst, at.src)),
            }
        },
    );
}

/// # Safety
///
/// Each position and its index lead to a run of `WIDTH` bytes of the destination and the source.
unsafe fn pick_runs<const WIDTH: usize>(along: Axis, indices: &[usize], at: Cursor) {
    // SAFETY: the caller's items are runs of this width.
    each_pick(along, indices, at, |at| unsafe { move_bytes(at, 0, WIDTH) });
}

/// # Safety
///
/// As for [`pick_runs`], with runs of `width` bytes.
unsafe fn pick_long_runs(width: usize, along: Axis, indices: &[usize], at: Cursor) {
    let mut upcoming = indices.iter().skip(1);
    each_pick(along, indices, at, |run| {
        // The processor follows a run by itself, but cannot guess where the next one starts.
        if let Some(&next) = upcoming.next() {
            prefetch(
                at.src
                    .wrapping_offset(along.src.wrapping_mul(next as isize)),
                256,
            );
        }
        // SAFETY: the caller's promise.
        unsafe { move_bytes(run, 0, width) };
    });
}

/// Calls `visit` with each position, at its index in the source.
#[inline]
pub(super) fn each_pick(
    along: Axis,
    indices: &[usize],
    mut at: Cursor,
    mut visit: impl FnMut(Cursor),
) {
    for &index in indices {
        visit(at.offset(0, along.src.wrapping_mul(index as isize)));
        at = at.offset(along.dst, 0);
    }
}
