//! Copies the positions of one axis that a list of indices names.

use super::axes::Axis;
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
    let axis_at = |k: usize| Axis::scaled(size, extents[k], dst.strides[k], src.strides[k]);
    let mut item = Plan::of_run(size);
    for other in (0..extents.len()).rev().filter(|&other| other != axis) {
        item.add(axis_at(other));
    }
    item.finish();
    let along = axis_at(axis);
    for (position, &index) in indices.iter().enumerate() {
        let to = dst
            .ptr
            .wrapping_offset(along.dst.wrapping_mul(position as isize));
        let from = src
            .ptr
            .wrapping_offset(along.src.wrapping_mul(index as isize));
        // SAFETY: both positions are in bounds, by the caller's promise.
        unsafe { item.run(to, from) };
    }
}
