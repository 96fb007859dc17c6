//! The inner kernel for short repeating patterns: steps, reversals, picked, dropped or reordered
//! channels, and interleaving, for all small elements at once.
//!
//! A *cell* is the innermost axes that together fill at most one vector of a contiguous
//! destination; a pixel, say. Cells repeat along the next axis. So each vector of output draws on
//! the same few 16-byte *windows* of the source, through the same byte shuffles, and those are
//! worked out once, from the plan.

use core::arch::asm;
use core::arch::x86_64::{
    __m128i, _MM_HINT_T0, _mm_loadu_si128, _mm_or_si128, _mm_prefetch, _mm_shuffle_epi8,
    _mm_storeu_si128,
};

use crate::kernel::axes::{Axis, Cursor, Grid};

const VECTOR: usize = 16;
const MAX_WINDOWS: usize = 4;
/// In a shuffle's mask: this byte comes from another window.
const ELSEWHERE: u8 = 0x80;

#[derive(Clone, Debug)]
pub(in crate::kernel) struct Shuffle {
    /// Where each byte of a cell is, from the cell's start in the source.
    sources: [isize; VECTOR],
    cell_bytes: usize,
    /// The cells that one vector completes. The next store overwrites the rest of it.
    group: usize,
    /// The cells that must lie ahead for a vector's loads and its store to stay in bounds.
    reach: usize,
    windows: usize,
    starts: [isize; MAX_WINDOWS],
    masks: [[u8; VECTOR]; MAX_WINDOWS],
}

impl Shuffle {
    /// The shuffle and the number of axes in its cell, if it beats moving each run by itself.
    pub fn plan(width: usize, axes: &[Axis]) -> Option<(Self, usize)> {
        if axes[0].dst != width as isize {
            return None;
        }
        let mut sources = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
        let (mut cell_bytes, mut rank) = (width, 0);
        while let Some(next) = axes.get(rank + 1) {
            let bytes = cell_bytes * axes[rank].extent;
            if bytes > VECTOR || next.dst != bytes as isize {
                break;
            }
            repeat(&mut sources[..bytes], cell_bytes, axes[rank].src);
            (cell_bytes, rank) = (bytes, rank + 1);
        }
        let cols = axes[rank];
        // With a window for each element there is nothing to gain, and finding that out takes long.
        let is_sparse = rank == 0 && width.is_power_of_two() && cols.src.unsigned_abs() >= VECTOR;
        if is_sparse || cols.extent * cell_bytes < VECTOR {
            return None;
        }
        repeat(&mut sources, cell_bytes, cols.src);

        let (mut low, mut high) = (0, 0);
        for &source in &sources[..cell_bytes] {
            (low, high) = (low.min(source), high.max(source));
        }
        let span = |cells: usize| high - low + cols.src.abs() * (cells as isize - 1) + 1;
        let mut reach = VECTOR.div_ceil(cell_bytes);
        while span(reach) < VECTOR as isize {
            reach += 1;
            if reach > cols.extent.min(VECTOR) {
                return None;
            }
        }
        let last_start = high + cols.src.max(0) * (reach as isize - 1) - (VECTOR as isize - 1);

        // A vector that is nearly full from one window beats a full one from two.
        let mut group = VECTOR / cell_bytes;
        if group > 3 && span(group) > VECTOR as isize && span(group - 1) <= VECTOR as isize {
            group -= 1;
        }

        let mut shuffle = Self {
            sources,
            cell_bytes,
            group,
            reach,
            windows: 0,
            starts: [0; MAX_WINDOWS],
            masks: [[ELSEWHERE; VECTOR]; MAX_WINDOWS],
        };
        while !shuffle.cover(last_start) {
            shuffle.group /= 2;
            if shuffle.group == 0 {
                return None;
            }
        }
        // Rough costs of a row, in half cycles. Its last cells go byte by byte.
        let vectors = cols.extent.div_ceil(shuffle.group) * (2 * shuffle.windows + 1);
        let tail = (reach - shuffle.group) * cell_bytes * 10;
        let moves = cols.extent * cell_bytes / width * if width.is_power_of_two() { 2 } else { 4 };
        (vectors + tail < moves).then_some((shuffle, rank))
    }

    /// Lays windows over a group's bytes from the lowest up, none starting after `last_start`.
    /// Returns whether there were enough of them.
    fn cover(&mut self, last_start: isize) -> bool {
        let sources = &self.sources[..self.group * self.cell_bytes];
        let mut covered = isize::MIN;
        self.windows = 0;
        loop {
            let mut lowest = isize::MAX;
            for &source in sources {
                if source >= covered {
                    lowest = lowest.min(source);
                }
            }
            if lowest == isize::MAX {
                return true;
            }
            if self.windows == MAX_WINDOWS {
                return false;
            }
            let start = lowest.min(last_start);
            covered = start + VECTOR as isize;
            let mut mask = [ELSEWHERE; VECTOR];
            for byte in 0..sources.len() {
                if lowest <= sources[byte] && sources[byte] < covered {
                    mask[byte] = (sources[byte] - start) as u8;
                }
            }
            (self.starts[self.windows], self.masks[self.windows]) = (start, mask);
            self.windows += 1;
        }
    }

    /// Copies a grid of cells, of any extents.
    ///
    /// # Safety
    ///
    /// The processor has AVX2. The cells at `at` meet the contract of [the kernels](crate::kernel),
    /// and the columns have the strides that were planned.
    #[inline]
    pub unsafe fn run(&self, grid: &Grid, at: Cursor) {
        // SAFETY: the caller's promise.
        unsafe {
            match self.windows {
                1 => self.rows::<1>(grid, at),
                2 => self.rows::<2>(grid, at),
                3 => self.rows::<3>(grid, at),
                _ => self.rows::<4>(grid, at),
            }
        }
    }

    /// # Safety
    ///
    /// As for [`run`](Self::run), and there are this many windows.
    #[target_feature(enable = "avx2")]
    unsafe fn rows<const WINDOWS: usize>(&self, grid: &Grid, mut row: Cursor) {
        let Grid { rows, cols, .. } = *grid;
        let (group, starts, masks) = (self.group, self.starts, self.masks);
        // SAFETY: called with `reach` cells ahead. They fill the stored vector, and their span in
        // the source holds every window.
        let vector = |at: Cursor| unsafe {
            let part = |k: usize| {
                _mm_shuffle_epi8(
                    load_window(at.src, starts[k]),
                    _mm_loadu_si128(masks[k].as_ptr().cast()),
                )
            };
            let mut bytes = part(0);
            for k in 1..WINDOWS {
                bytes = _mm_or_si128(bytes, part(k));
            }
            _mm_storeu_si128(at.dst.cast(), bytes);
        };
        for _ in 0..rows.extent {
            let mut done = 0;
            if let Some(last) = cols.extent.checked_sub(self.reach) {
                let mut at = row;
                while done + group < last {
                    vector(at);
                    vector(at.along(cols, group));
                    // The processor does not foresee the next row if rows are walked backwards.
                    _mm_prefetch::<_MM_HINT_T0>(at.along(rows, 1).src.cast());
                    at = at.along(cols, 2 * group);
                    done += 2 * group;
                }
                if done < last {
                    vector(at);
                }
                vector(row.along(cols, last));
                done = last + group;
            }
            if done < cols.extent {
                // SAFETY: the cells that remain of the row.
                unsafe {
                    self.bytewise(cols.with_extent(cols.extent - done), row.along(cols, done))
                };
            }
            row = row.along(rows, 1);
        }
    }

    /// # Safety
    ///
    /// As for [`run`](Self::run), for one row.
    #[inline]
    unsafe fn bytewise(&self, cols: Axis, mut at: Cursor) {
        for _ in 0..cols.extent {
            for byte in 0..self.cell_bytes {
                // SAFETY: a byte of one of the caller's cells.
                unsafe {
                    at.dst
                        .add(byte)
                        .write(at.src.offset(self.sources[byte]).read())
                };
            }
            at = at.along(cols, 1);
        }
    }
}

/// Continues the first `period` offsets through the rest, `step` further each time.
fn repeat(sources: &mut [isize], period: usize, step: isize) {
    for byte in period..sources.len() {
        sources[byte] = sources[byte - period] + step;
    }
}

/// Loads 16 bytes, of which some may be gaps between the source's elements.
///
/// A gap may be uninitialized, or another thread may be writing it, so a load in Rust would be
/// undefined behaviour. The processor's load just yields some value there, which every mask drops:
/// the outcome is that of reading the elements' bytes alone.
///
/// # Safety
///
/// The 16 bytes at `base + offset` lie within one allocation.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn load_window(base: *const u8, offset: isize) -> __m128i {
    let window;
    // SAFETY: the caller's promise.
    unsafe {
        asm!(
            "vmovdqu {window}, [{base} + {offset}]",
            window = out(xmm_reg) window,
            base = in(reg) base,
            offset = in(reg) offset,
            options(pure, readonly, nostack, preserves_flags),
        );
    }
    window
}
