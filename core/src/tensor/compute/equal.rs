//! Compares two tensors of any element type, in the order that suits their memory.

use super::walk::FEW_ELEMENTS;
use crate::Shape;
use crate::plan::loops::{Loops, Order, Pair, loop_at, loops_from};
use crate::plan::tiling::{Tiling, lead_with_long_loop};
use crate::tensor::View;

/// Whether the extents and all the elements are equal.
pub fn equal<T: PartialEq, S: Shape, O: Shape>(left: View<T, S>, right: View<T, O>) -> bool {
    if left.extents() != right.extents() {
        return false;
    }
    if let (Some(left), Some(right)) = (left.as_slice(), right.as_slice()) {
        return equal_runs(left, right);
    }
    if size_of::<T>() == 0 || left.len() <= FEW_ELEMENTS {
        return left.iter().eq(right);
    }
    let (origins, strides) = (
        [left.as_ptr(), right.as_ptr()],
        [left.strides(), right.strides()],
    );
    // SAFETY: both views are borrowed, and have these extents, which are not zero.
    unsafe { equal_strided(&left.extents(), origins, strides) }
}

/// Stopping only between groups of elements lets the comparisons vectorize.
#[inline]
fn equal_runs<T: PartialEq>(left: &[T], right: &[T]) -> bool {
    let ((groups, rest), (others, others_rest)) = (left.as_chunks::<64>(), right.as_chunks::<64>());
    for (group, other) in groups.iter().zip(others) {
        let mut all_equal = true;
        for (x, y) in group.iter().zip(other) {
            all_equal &= x == y;
        }
        if !all_equal {
            return false;
        }
    }
    rest == others_rest
}

/// # Safety
/// Each origin and its strides are a borrowed view of these extents, which are not zero.
unsafe fn equal_strided<T: PartialEq>(
    extents: &[usize],
    origins: [*const T; 2],
    strides: [&[isize]; 2],
) -> bool {
    let (size, mut loops) = (size_of::<T>(), Loops::new());
    for axis in (0..extents.len()).rev() {
        loops.push(Pair::scaled(
            size,
            extents[axis],
            strides[0][axis],
            strides[1][axis],
        ));
    }
    loops.arrange(Order::MemoryOf(0));
    let is_dense = |axis: Pair| axis.strides == [size.cast_signed(); 2];
    let skipped = lead_with_long_loop(size, &mut loops);
    let tiling = Tiling::arrange(size, &mut loops, skipped, 8);
    let (cols, rows) = (loop_at(&loops, 0), loop_at(&loops, 1));
    let (height, width) = tiling.map_or((rows.extent, cols.extent), |tile| (tile.rows, tile.cols));
    let equal_row = |[left, right]: [isize; 2], len: usize| {
        let (left, right) = (
            origins[0].wrapping_byte_offset(left),
            origins[1].wrapping_byte_offset(right),
        );
        // SAFETY: the caller has borrowed both views, and these are `len` elements of each along `cols`.
        unsafe {
            if is_dense(cols) {
                let run = |first| core::slice::from_raw_parts(first, len);
                return equal_runs(run(left), run(right));
            }
            (0..len.cast_signed()).all(|col| {
                *left.byte_offset(col * cols.dst()) == *right.byte_offset(col * cols.src())
            })
        }
    };
    let equal_plane = |plane: [isize; 2]| {
        (0..rows.extent).step_by(height).all(|top| {
            (0..cols.extent).step_by(width).all(|col| {
                let (corner, len) = (cols.advance(plane, col), width.min(cols.extent - col));
                (top..rows.extent.min(top + height))
                    .all(|row| equal_row(rows.advance(corner, row), len))
            })
        })
    };
    all_offsets(loops_from(&loops, 2), loops.start, &equal_plane)
}

/// Whether `holds` at each position of `loops`. It stops at the first where it does not.
fn all_offsets(loops: &[Pair], start: [isize; 2], holds: &dyn Fn([isize; 2]) -> bool) -> bool {
    match loops.split_last() {
        None => holds(start),
        Some((outer, inner)) => {
            (0..outer.extent).all(|turn| all_offsets(inner, outer.advance(start, turn), holds))
        }
    }
}
