//! The inner kernel for rows with a narrow border at each end. It writes a row and both of its
//! borders in one go, while the next row is being fetched. A separate copy for each border would
//! have to visit every row again.

use crate::kernel::addresses::Addresses;
use crate::kernel::copy::runs::move_vectors;
use crate::kernel::vector::{CLEARED, LANE, VectorSet, Vectors, with_vectors};
use crate::plan::border::{Extension, PadWindow};
use crate::plan::boxes::PaddedAxis;
use crate::plan::loops::Pair;
use core::ops::{Range, RangeInclusive};

/// The sizes of a row's interior that this kernel takes. Shorter rows gain too little, and longer
/// ones have kernels of their own.
const ROW_BYTES: RangeInclusive<usize> = 96..=8 << 10;

/// How to make one row of a pad from one row of its source.
#[derive(Clone, Copy, Debug)]
pub(super) struct RowFrame {
    set: VectorSet,
    /// The size of a row of the destination.
    pub bytes: usize,
    /// Where the interior begins in a row of the destination, and in one of the source.
    start: (isize, isize),
    interior_bytes: usize,
    ends: [RowEnd; 2],
}

/// How to make the first or the last vector of a row. The vector may be wider than the border,
/// because the interior is written afterwards and overwrites the rest.
#[derive(Clone, Copy, Debug)]
struct RowEnd {
    /// The offset, in the source's row, of the vector that this one is shuffled from.
    source: usize,
    mask: [u8; LANE],
    constant: [u8; LANE],
}

impl RowFrame {
    /// Plans a row, and returns it with the axes outside that row. Returns `None` unless the rows
    /// are contiguous in both the source and the destination, and each border fits a vector.
    pub fn plan<'a>(
        set: VectorSet,
        size: usize,
        padded: &'a [PaddedAxis],
        border: Extension,
        constant: &[u8],
    ) -> Option<(Self, &'a [PaddedAxis])> {
        let (mut outer, mut cell) = (padded, size);
        let window = loop {
            let (&PaddedAxis { axis, window }, rest) = outer.split_last()?;
            outer = rest;
            if axis.strides != [cell.cast_signed(); 2] {
                return None;
            } else if !window.is_inside() {
                break window;
            } else if window.origin != 0 {
                return None;
            }
            cell *= axis.extent;
        };
        let (before, first, len) = window.overlap();
        if !ROW_BYTES.contains(&(len * cell)) {
            return None;
        }
        let (bytes, after) = (window.len * cell, before + len);
        let mut ends = [
            RowEnd::of(window, border, cell, 0..before, 0)?,
            RowEnd::of(window, border, cell, after..window.len, bytes - LANE)?,
        ];
        if border == Extension::Constant {
            // The element's size may not divide the vector's, so the constants are lined up with
            // the start of the row in the first vector, and with its end in the last.
            for place in ends[0].constant.chunks_exact_mut(size) {
                place.copy_from_slice(constant);
            }
            ends[1].constant = ends[0].constant;
            ends[1].constant.rotate_right(LANE % size);
        }
        let frame = Self {
            set,
            bytes,
            start: ((before * cell) as isize, (first * cell) as isize),
            interior_bytes: len * cell,
            ends,
        };
        Some((frame, outer))
    }

    /// Makes a row at each position of `rows`.
    ///
    /// # Safety
    ///
    /// Each position leads to a row of the destination and one of the source, as they were planned,
    /// which meet [the contract](crate::kernel#the-contract).
    pub unsafe fn run(&self, rows: Pair, at: Addresses) {
        debug_assert!(
            ROW_BYTES.contains(&self.interior_bytes) && self.interior_bytes <= self.bytes
        );
        // SAFETY: the caller guarantees that each position leads to a row on each side, as they
        // were planned, and that those meet the contract.
        with_vectors!(self.set, |v| unsafe { self.rows(v.one_lane(), rows, at) });
    }

    /// # Safety
    ///
    /// As for [`run`](Self::run).
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn rows(self, v: impl Vectors, rows: Pair, mut row: Addresses) {
        for _ in 0..rows.extent {
            for (end, offset) in [(&self.ends[0], 0), (&self.ends[1], self.bytes - LANE)] {
                // SAFETY: the lane at each end is within the row, on both sides.
                unsafe {
                    let repeated = v.shuffle(v.load(row.src.add(end.source)), v.splat(end.mask));
                    v.store(row.dst.add(offset), v.or(repeated, v.splat(end.constant)));
                }
            }
            // SAFETY: the interior is within the row, on both sides.
            unsafe { move_vectors(row.offset(self.start.0, self.start.1), self.interior_bytes) };
            row = row.along(rows, 1);
        }
    }
}

impl RowEnd {
    /// Plans the vector at `offset` in a row, which holds the border at `positions` of `window`.
    /// Each position has `cell` bytes. Returns `None` if the border does not fit a vector.
    fn of(
        window: PadWindow,
        border: Extension,
        cell: usize,
        positions: Range<usize>,
        offset: usize,
    ) -> Option<Self> {
        let (mut source, mut mask) = (0, [CLEARED; LANE]);
        if positions.len() * cell > LANE {
            return None;
        }
        if !positions.is_empty()
            && let Some((first, step)) = window.segment(border, positions.start).source
        {
            // The source is several vectors long, so a border this narrow is a single segment.
            let nth = |k: usize| first.wrapping_add_signed(step * k as isize) * cell;
            source = nth(0).min(nth(positions.len() - 1));
            source = source.min(window.extent * cell - LANE);
            for (k, position) in positions.enumerate() {
                for byte in 0..cell {
                    mask[position * cell + byte - offset] = (nth(k) + byte - source) as u8;
                }
            }
        }
        Some(Self {
            source,
            mask,
            constant: [0; LANE],
        })
    }
}
