//! Copies a window on a source that is extended past its borders.

use super::axes::{Axis, Cursor};
use super::segments::Window;
use super::{MAX_RANK, Plan, Source, Target};

/// How a source continues past its borders, by NumPy's rules.
#[derive(Clone, Copy)]
pub(crate) enum Border {
    /// The address of one element.
    Constant(*const u8),
    Edge,
    Reflect,
    Symmetric,
    Wrap,
}

/// `dst[i] = extended(src)[origin + i]`. An ordinary pad has `origin = -before`.
///
/// # Safety
///
/// The contract of [the module](super), for each side's own extents; a constant counts as a source
/// element. `origin + dst_extents` fits `isize`. Only a constant border may extend an empty source
/// to a destination that is not empty.
pub(crate) unsafe fn pad(
    size: usize,
    dst_extents: &[usize],
    dst: Target,
    src_extents: &[usize],
    src: Source,
    origin: &[isize],
    border: Border,
) {
    if size == 0 || dst_extents.contains(&0) {
        return;
    }
    let rank = dst_extents.len();
    let mut axes = [Axis::UNIT; MAX_RANK];
    let mut windows = [Window {
        origin: 0,
        len: 1,
        extent: 1,
    }; MAX_RANK];
    for k in 0..rank {
        axes[k] = Axis::scaled(size, dst_extents[k], dst.strides[k], src.strides[k]);
        windows[k] = Window {
            origin: origin[k],
            len: dst_extents[k],
            extent: src_extents[k],
        };
    }
    let at = Cursor {
        dst: dst.ptr,
        src: src.ptr,
    };
    // SAFETY: the caller's promise.
    unsafe { regions(size, &axes[..rank], &windows[..rank], border, 0, at) }
}

/// Copies each combination of segments of the axes from `depth` on.
unsafe fn regions(
    size: usize,
    axes: &[Axis],
    windows: &[Window],
    border: Border,
    depth: usize,
    at: Cursor,
) {
    let Some(&window) = windows.get(depth) else {
        let mut plan = Plan::of_run(size);
        axes.iter().rev().for_each(|&axis| plan.add(axis));
        plan.finish();
        // SAFETY: each axis has been narrowed to a segment, which is in bounds on both sides.
        return unsafe { plan.run(at.dst, at.src) };
    };
    let axis = axes[depth];
    let mut start = 0;
    while start < window.len {
        let segment = window.segment(border, start);
        start += segment.len;
        let mut narrowed = [Axis::UNIT; MAX_RANK];
        let narrowed = &mut narrowed[..axes.len()];
        narrowed.copy_from_slice(axes);
        narrowed[depth].extent = segment.len;
        let mut at = at.offset(axis.dst.wrapping_mul(segment.start as isize), 0);
        let mut next = depth + 1;
        if let Some((first, step)) = segment.source {
            narrowed[depth].src = axis.src.wrapping_mul(step);
            at = at.offset(0, axis.src.wrapping_mul(first as isize));
        } else if let Border::Constant(value) = border {
            narrowed.iter_mut().for_each(|axis| axis.src = 0);
            (at.src, next) = (value, axes.len());
        }
        // SAFETY: the caller's promise, for a part of its window.
        unsafe { regions(size, narrowed, windows, border, next, at) };
    }
}
