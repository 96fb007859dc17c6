//! The terms in which a copy is planned: pairs of addresses, and axes that move them.

use crate::shape::List;

/// A destination address and the source address that belongs to it.
///
/// Its arithmetic wraps, so a loop may step past its last element.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub dst: *mut u8,
    pub src: *const u8,
}

impl Cursor {
    /// Moves both addresses by a number of bytes.
    #[inline]
    pub fn offset(self, dst: isize, src: isize) -> Self {
        Self {
            dst: self.dst.wrapping_offset(dst),
            src: self.src.wrapping_offset(src),
        }
    }

    /// Moves `steps` positions along `axis`.
    #[inline]
    pub fn along(self, axis: Axis, steps: usize) -> Self {
        let steps = steps as isize;
        self.offset(axis.dst.wrapping_mul(steps), axis.src.wrapping_mul(steps))
    }
}

/// One axis of a copy, with its two strides in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Axis {
    pub extent: usize,
    pub dst: isize,
    pub src: isize,
}

impl Axis {
    pub const UNIT: Self = Self {
        extent: 1,
        dst: 0,
        src: 0,
    };

    /// From strides that count elements of `size` bytes. Only strides that are never used can wrap.
    #[inline]
    pub fn scaled(size: usize, extent: usize, dst: isize, src: isize) -> Self {
        Self {
            extent,
            dst: dst.wrapping_mul(size as isize),
            src: src.wrapping_mul(size as isize),
        }
    }

    #[inline]
    pub fn with_extent(self, extent: usize) -> Self {
        Self { extent, ..self }
    }

    /// Whether a step along `outer` lands just past this axis's end, on both sides.
    #[inline]
    pub fn continues_as(self, outer: Self) -> bool {
        let extent = self.extent as isize;
        outer.dst == self.dst.wrapping_mul(extent) && outer.src == self.src.wrapping_mul(extent)
    }
}

pub(super) type Axes = List<Axis>;

/// What one call of an inner kernel copies: a grid of runs that are contiguous on both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Grid {
    /// The bytes in a run.
    pub width: usize,
    /// The inner loop.
    pub cols: Axis,
    /// The outer loop.
    pub rows: Axis,
}

impl Grid {
    /// The same grid with other extents.
    #[inline]
    pub fn resized(&self, rows: usize, cols: usize) -> Self {
        Self {
            width: self.width,
            cols: self.cols.with_extent(cols),
            rows: self.rows.with_extent(rows),
        }
    }
}

/// An inner kernel.
///
/// # Safety
///
/// The grid at the cursor meets the contract of [the module](super), and has the form for which
/// the kernel was chosen.
pub(super) type GridKernel = unsafe fn(&Grid, Cursor);
