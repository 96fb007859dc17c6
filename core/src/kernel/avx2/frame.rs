//! The inner kernel for rows with a narrow border at each end. It finishes a row while waiting for
//! the next, where a copy for each border would come back to every row.

use core::arch::x86_64::*;
use core::ops::{Range, RangeInclusive};

use crate::kernel::Border;
use crate::kernel::axes::{Axis, Cursor};
use crate::kernel::moves::move_vectors;
use crate::kernel::regions::PaddedAxis;
use crate::kernel::segments::Window;

const VECTOR: usize = 16;
/// Of a row's interior. Shorter rows gain too little, and longer ones have kernels of their own.
const ROW_BYTES: RangeInclusive<usize> = 96..=8 << 10;

/// How to make one row of a pad from one row of its source.
#[derive(Clone, Copy, Debug)]
pub(in crate::kernel) struct Frame {
    /// Of a row of the destination.
    pub bytes: usize,
    /// Where the interior begins in a row of the destination, and in one of the source.
    start: (isize, isize),
    interior_bytes: usize,
    ends: [End; 2],
}

/// The first or the last vector of a row. The interior overwrites what is not border.
#[derive(Clone, Copy, Debug)]
struct End {
    /// Of the vector of the source's row that it is shuffled from.
    source: usize,
    mask: [u8; VECTOR],
    constant: [u8; VECTOR],
}

impl Frame {
    /// The frame and the axes outside its row, if the rows are contiguous on both sides and each
    /// border fits a vector.
    ///
    /// # Safety
    ///
    /// A constant border points to `size` bytes.
    pub unsafe fn plan(
        size: usize,
        padded: &[PaddedAxis],
        border: Border,
    ) -> Option<(Self, &[PaddedAxis])> {
        let (mut outer, mut cell) = (padded, size);
        let window = loop {
            let (&PaddedAxis { axis, window }, rest) = outer.split_last()?;
            outer = rest;
            if axis.dst != cell as isize || axis.src != axis.dst {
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
            End::of(window, border, cell, 0..before, 0)?,
            End::of(window, border, cell, after..window.len, bytes - VECTOR)?,
        ];
        if let Border::Constant(constant) = border {
            // SAFETY: the caller's promise.
            let element = unsafe { core::slice::from_raw_parts(constant, size) };
            // Whole elements, from each end of the row inwards.
            for place in ends[0].constant.chunks_exact_mut(size) {
                place.copy_from_slice(element);
            }
            ends[1].constant = ends[0].constant;
            ends[1].constant.rotate_right(VECTOR % size);
        }
        let frame = Self {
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
    /// The processor has AVX2. Each position leads to a row of the destination and one of the source,
    /// as they were planned, which meet the contract of [the kernels](crate::kernel).
    #[target_feature(enable = "avx2")]
    pub unsafe fn run(&self, rows: Axis, mut row: Cursor) {
        let frame = *self;
        for _ in 0..rows.extent {
            // SAFETY: on each side, the vectors at both ends and the interior are within the row.
            unsafe {
                for (end, offset) in frame.ends.iter().zip([0, frame.bytes - VECTOR]) {
                    let source = _mm_loadu_si128(row.src.add(end.source).cast());
                    let repeated = _mm_shuffle_epi8(source, bytemuck::cast(end.mask));
                    let border = _mm_or_si128(repeated, bytemuck::cast(end.constant));
                    _mm_storeu_si128(row.dst.add(offset).cast(), border);
                }
                move_vectors(
                    row.offset(frame.start.0, frame.start.1),
                    frame.interior_bytes,
                );
            }
            row = row.along(rows, 1);
        }
    }
}

impl End {
    /// For the `positions` of `window`, of `cell` bytes each, in the vector at `offset` of a row.
    fn of(
        window: Window,
        border: Border,
        cell: usize,
        positions: Range<usize>,
        offset: usize,
    ) -> Option<Self> {
        // A shuffle clears the bytes whose mask has its top bit set.
        let (mut source, mut mask) = (0, [0x80; VECTOR]);
        if positions.len() * cell > VECTOR {
            return None;
        }
        if !positions.is_empty()
            && let Some((first, step)) = window.segment(border, positions.start).source
        {
            // The source is several vectors long, so the border is this one segment.
            let nth = |k: usize| first.wrapping_add_signed(step * k as isize) * cell;
            source = nth(0).min(nth(positions.len() - 1));
            source = source.min(window.extent * cell - VECTOR);
            for (k, position) in positions.enumerate() {
                for byte in 0..cell {
                    mask[position * cell + byte - offset] = (nth(k) + byte - source) as u8;
                }
            }
        }
        Some(Self {
            source,
            mask,
            constant: [0; VECTOR],
        })
    }
}
