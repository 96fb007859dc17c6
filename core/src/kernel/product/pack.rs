//! Copies a block of the right side into panels, in the order in which tiles read it.

use crate::kernel::vector::vectorized;
use crate::plan::loops::CACHE_LINE;
use crate::plan::product::{OUT, Offsets, RIGHT};
use alloc::vec::Vec;

/// Runs of columns are moved in pieces of this many elements, or of half as many.
const PIECE: usize = 8;

/// The columns of one tile.
#[derive(Clone, Copy)]
pub struct Panel {
    /// The number of its first column in the block.
    pub first: usize,
    pub columns: usize,
    pub vectors: usize,
    /// Whether its columns fill its vectors, and are contiguous in the result.
    pub is_dense: bool,
}

/// A move of some contiguous columns, which is repeated for each term.
struct Move {
    /// The offset of the first column in the right side.
    from: isize,
    /// The place of that column among the packed elements, for the first term.
    to: usize,
    /// How far that place moves with each term.
    step: usize,
    /// [`PIECE`], half of that, or 1.
    len: usize,
}

/// A block of columns, and room to pack some terms of each.
#[derive(Default)]
pub struct Packed<T> {
    elements: Vec<T>,
    moves: Vec<Move>,
    /// The most terms that there is room for.
    depth: usize,
    pub panels: Vec<Panel>,
    pub columns: Vec<Offsets>,
}

impl<T: Copy + Default> Packed<T> {
    /// Turns to new `columns`, in panels of up to `vectors` vectors of `lanes` elements.
    pub fn arrange(
        &mut self,
        columns: impl Iterator<Item = Offsets>,
        [lanes, vectors]: [usize; 2],
        depth: usize,
    ) {
        self.columns.clear();
        self.columns.extend(columns);
        self.panels.clear();
        self.moves.clear();
        self.depth = depth;
        let room = self.columns.len().next_multiple_of(lanes) * depth + CACHE_LINE;
        if self.elements.len() < room {
            self.elements.resize(room, T::default());
        }
        let follows = |operand| move |a: &Offsets, b: &Offsets| a[operand] + 1 == b[operand];
        for (number, columns) in self.columns.chunks(lanes * vectors).enumerate() {
            let first = number * lanes * vectors;
            let step = columns.len().next_multiple_of(lanes);
            self.panels.push(Panel {
                first,
                columns: columns.len(),
                vectors: step / lanes,
                is_dense: step == columns.len() && columns.is_sorted_by(follows(OUT)),
            });
            let mut to = first * depth;
            for run in columns.chunk_by(follows(RIGHT)) {
                let len = match run.len() {
                    PIECE.. => PIECE,
                    len if len >= PIECE / 2 => PIECE / 2,
                    _ => 1,
                };
                // The last piece overlaps the one before it, so that it stays within the run.
                let starts = (0..run.len()).step_by(len);
                let starts = starts.map(|start| start.min(run.len() - len));
                self.moves.extend(starts.map(|start| Move {
                    from: run[start][RIGHT],
                    to: to + start,
                    step,
                    len,
                }));
                to += run.len();
            }
            if step > columns.len() {
                // What is left over from another block could overflow, or be a slow subnormal.
                let start = first_aligned(&self.elements) + first * depth;
                self.elements[start..][..step * depth].fill(T::default());
            }
        }
    }

    /// The packed elements of `panel`.
    pub fn elements(&self, panel: &Panel) -> *const T {
        self.elements[first_aligned(&self.elements) + panel.first * self.depth..].as_ptr()
    }

    pub fn columns_of(&self, panel: &Panel) -> &[Offsets] {
        &self.columns[panel.first..][..panel.columns]
    }

    /// Packs the elements at these `terms` of each column.
    ///
    /// # Safety
    /// Each column plus each term is the offset from `right` of an element that can be read.
    pub unsafe fn pack(&mut self, right: *const T, terms: &[isize]) {
        /// So few terms are packed at a time that their lines stay in the first-level cache until
        /// all moves are done with them.
        const TERMS: usize = 16;

        assert!(terms.len() <= self.depth);
        let start = first_aligned(&self.elements);
        let (packed, moves) = (self.elements[start..].as_mut_ptr(), &self.moves);
        vectorized(
            #[inline(always)]
            || {
                for (number, terms) in terms.chunks(TERMS).enumerate() {
                    for &Move {
                        from,
                        to,
                        step,
                        len,
                    } in moves
                    {
                        let from = right.wrapping_offset(from);
                        let to = packed.wrapping_add(to + number * TERMS * step);
                        // SAFETY: a move covers only columns, which the caller guarantees at each
                        // term. `arrange` has made room for `depth` terms of each.
                        unsafe {
                            match len {
                                PIECE => repeat::<[T; PIECE], T>(to, step, from, terms),
                                1 => repeat::<T, T>(to, step, from, terms),
                                _ => repeat::<[T; PIECE / 2], T>(to, step, from, terms),
                            }
                        }
                    }
                }
            },
        );
    }
}

/// Moves one `Piece` from each of the `terms` to places that are `step` apart.
///
/// # Safety
/// Those pieces can be read, and those places written.
#[inline(always)]
unsafe fn repeat<Piece, T>(mut to: *mut T, step: usize, from: *const T, terms: &[isize]) {
    for &term in terms {
        // SAFETY: the caller guarantees both for each term.
        unsafe {
            to.cast::<Piece>()
                .write(from.offset(term).cast::<Piece>().read())
        };
        to = to.wrapping_add(step);
    }
}

/// The first of the `elements` that starts a cache line, if their size allows that.
pub fn first_aligned<T>(elements: &[T]) -> usize {
    elements.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<T>()
}
