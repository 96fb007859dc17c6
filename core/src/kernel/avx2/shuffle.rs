//! The inner kernel for short repeating patterns: steps, reversals, picked, dropped or reordered
//! channels, and interleaving, for all small elements at once.
//!
//! A *cell* is the innermost axes that together fill at most one vector of a contiguous
//! destination; a pixel, say. Cells repeat along the next axis. So each vector of output draws on
//! the same few 16-byte *windows* of the source, through the same byte shuffles, and those are
//! worked out once, from the plan.

use core::arch::asm;
use core::arch::x86_64::*;

use super::stream::LINE;
use crate::kernel::axes::{Axis, Cursor, Grid};

const VECTOR: usize = 16;
const MAX_WINDOWS: usize = 4;
/// The groups that one turn of the main loop copies.
const TURN: usize = 4;
/// How many bytes early a lone row is fetched.
const LOOKAHEAD: isize = 768;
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
    masks: [__m128i; MAX_WINDOWS],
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
            masks: [bytemuck::cast([ELSEWHERE; VECTOR]); MAX_WINDOWS],
        };
        while !shuffle.cover(last_start) {
            shuffle.group /= 2;
            if shuffle.group == 0 {
                return None;
            }
        }
        // Rough costs of a row, in half cycles. Its last cells go byte by byte.
        let vectors = cols.extent.div_ceil(shuffle.group) * (2 * shuffle.windows + 1) + 6;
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
            (self.starts[self.windows], self.masks[self.windows]) = (start, bytemuck::cast(mask));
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
        let Some(last) = cols.extent.checked_sub(self.reach) else {
            // SAFETY: each row of the caller's.
            return (0..rows.extent)
                .for_each(|k| unsafe { self.bytewise(cols, row.along(rows, k)) });
        };
        // Whole turns, then single groups up to the one at `last`, then the cells that remain.
        let group = self.group;
        let count = match last.div_ceil(group) / TURN {
            // One turn does not pay for its call.
            1 => 0,
            count => count,
        };
        let turns = Axis::scaled(group, count, cols.dst, cols.src);
        let (turned, rest) = (turns.extent * TURN * group, self.reach - group);
        // The processor foresees no jump to another row, and runs too little ahead within one.
        let ahead = match rows.src {
            0 => LOOKAHEAD * cols.src.signum(),
            next_row => next_row,
        };
        // SAFETY: called for no cell after `last`, so there are `reach` ahead.
        let copy = |at: Cursor| unsafe { store(at.dst, self.load::<WINDOWS>(at.src, 0)) };
        for _ in 0..rows.extent {
            if turns.extent > 0 {
                // SAFETY: all those groups start before `last`.
                unsafe { self.turns::<WINDOWS>(turns, row, ahead) };
            }
            let mut cell = turned;
            while cell < last {
                copy(row.along(cols, cell));
                cell += group;
            }
            copy(row.along(cols, last));
            if rest > 0 {
                // SAFETY: the last cells of the row.
                unsafe { self.bytewise(cols.with_extent(rest), row.along(cols, last + group)) };
            }
            row = row.along(rows, 1);
        }
    }

    /// Copies [`TURN`] groups for each position of `turns`, whose strides are those of one group.
    /// Inlined, it would run out of registers.
    ///
    /// # Safety
    ///
    /// As for [`load`](Self::load), for each group. So many cells also fill the stored vector.
    #[inline(never)]
    #[target_feature(enable = "avx2")]
    unsafe fn turns<const WINDOWS: usize>(&self, turns: Axis, mut at: Cursor, ahead: isize) {
        let src = |nth: isize| turns.src.wrapping_mul(nth);
        // With two stores or one window, a double vector is slower than two single ones.
        let doubles = WINDOWS > 1 && turns.dst == VECTOR as isize;
        for _ in 0..turns.extent {
            // Loads come first: one would stall behind a store to its place in another page.
            // SAFETY: the caller's promise.
            unsafe {
                if doubles {
                    let load = |nth| self.load_two::<WINDOWS>(at.src, src(nth), src(nth + 1));
                    let vectors: [_; TURN / 2] = [load(0), load(2)];
                    at.dst.cast::<[__m256i; 2]>().write_unaligned(vectors);
                } else {
                    let load = |nth| self.load::<WINDOWS>(at.src, src(nth));
                    let vectors: [_; TURN] = [load(0), load(1), load(2), load(3)];
                    (0..TURN).for_each(|nth| store(at.along(turns, nth).dst, vectors[nth]));
                }
            }
            for k in 0..WINDOWS {
                let early = at.src.wrapping_offset(ahead).wrapping_add(k * LINE);
                _mm_prefetch::<_MM_HINT_T0>(early.cast());
            }
            // A store needs its line fetched too.
            _mm_prefetch::<_MM_HINT_T0>(at.dst.wrapping_add(4 * LINE).cast());
            at = at.along(turns, TURN);
        }
    }

    /// The bytes of the group at `base + offset`, in their order in the destination.
    ///
    /// # Safety
    ///
    /// The processor has AVX2, and the plan has this many windows. There are `reach` cells from
    /// there on, whose span in the source holds every window.
    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn load<const WINDOWS: usize>(&self, base: *const u8, offset: isize) -> __m128i {
        let mut bytes = _mm_setzero_si128();
        for k in 0..WINDOWS {
            // SAFETY: the caller's promise.
            let window = unsafe { load_window(base.wrapping_offset(self.starts[k]), offset) };
            bytes = _mm_or_si128(bytes, _mm_shuffle_epi8(window, self.masks[k]));
        }
        bytes
    }

    /// As [`load`](Self::load), for two groups.
    ///
    /// # Safety
    ///
    /// As there, for both.
    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn load_two<const WINDOWS: usize>(
        &self,
        base: *const u8,
        low: isize,
        high: isize,
    ) -> __m256i {
        let mut bytes = _mm256_setzero_si256();
        for k in 0..WINDOWS {
            // SAFETY: the caller's promise.
            let windows = unsafe { load_windows(base.wrapping_offset(self.starts[k]), low, high) };
            let mask = _mm256_broadcastsi128_si256(self.masks[k]);
            bytes = _mm256_or_si256(bytes, _mm256_shuffle_epi8(windows, mask));
        }
        bytes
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

/// # Safety
///
/// 16 bytes can be written at `dst`.
#[inline]
unsafe fn store(dst: *mut u8, bytes: __m128i) {
    // SAFETY: the caller's promise.
    unsafe { dst.cast::<__m128i>().write_unaligned(bytes) }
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

/// As [`load_window`], at two offsets.
///
/// # Safety
///
/// As there, for both.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn load_windows(base: *const u8, low: isize, high: isize) -> __m256i {
    let window;
    // SAFETY: the caller's promise.
    unsafe {
        asm!(
            "vmovdqu {window:x}, [{base} + {low}]",
            "vinserti128 {window}, {window}, [{base} + {high}], 1",
            window = out(ymm_reg) window,
            low = in(reg) low,
            high = in(reg) high,
            base = in(reg) base,
            options(pure, readonly, nostack, preserves_flags),
        );
    }
    window
}
