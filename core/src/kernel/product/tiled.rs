//! A large product whose rows, columns and terms take any number of loops.
//!
//! One side is packed a block at a time, and the other is read in place through a table of offsets.
//! So the windows of a convolution are never copied whole, and its filters are not copied at all.

use super::origins::Origins;
use super::pack::Packed;
use super::tile::{ROWS, Tile, Tiler};
use crate::plan::loops::{CACHE_LINE, loop_at, positions};
use crate::plan::product::{LEFT, OUT, Offsets, ProductPlan, RIGHT, Step, Walk};
use alloc::vec::Vec;
use core::ops::Add;

/// The size of a packed block, which should stay in the second-level cache of any processor.
const BLOCK_BYTES: usize = 192 << 10;
/// The most terms in a block, unless all the columns fit in it with more.
const DEPTH: usize = 384;
/// The most terms of any block, so that the rows of a tile stay in the first-level cache.
const MOST_DEPTH: usize = 1024;
/// The most columns of a block, which bounds the tables of a product with few terms.
const MOST_WIDTH: usize = 1024;

/// An instruction set, with buffers that serve one product after another.
pub struct Tiled<'a, T> {
    tiler: &'a dyn Tiler<T>,
    packed: Packed<T>,
    /// The offsets of the block's terms in the left side, and in the right.
    terms: [Vec<isize>; 2],
    /// A copy of the rows of a tile, and the offsets of the terms in it.
    staged: (Vec<T>, Vec<isize>),
    /// A tile that cannot be stored in the result with vectors.
    spare: Vec<T>,
}

impl<'a, T: Copy + Default + Add<Output = T>> Tiled<'a, T> {
    pub fn new(tiler: &'a dyn Tiler<T>) -> Self {
        Self {
            tiler,
            packed: Packed::default(),
            terms: Default::default(),
            staged: Default::default(),
            spare: alloc::vec![T::default(); ROWS * tiler.lanes() * tiler.vectors()],
        }
    }

    /// Writes each element of one product of the batch, or adds to it. The sum has terms.
    ///
    /// # Safety
    /// As for [`super::multiply`], and the result is initialized if this `adds` to it.
    pub unsafe fn multiply(&mut self, plan: &ProductPlan, origins: Origins<T>, adds: bool) {
        let terms = positions(&plan.inner);
        let as_given = self.cost(&plan.rows, &plan.columns, RIGHT, terms);
        let swapped = self.cost(&plan.columns, &plan.rows, LEFT, terms);
        // SAFETY: the caller guarantees the elements of the plan, and its transpose has the same.
        unsafe {
            if as_given <= swapped {
                self.by_blocks(plan, origins, adds);
            } else {
                self.by_blocks(&plan.transposed(), origins.transposed(), adds);
            }
        }
    }

    /// About how many cycles each term takes, if vectors run along `columns` of the side `packed`.
    fn cost(&self, rows: &[Step], columns: &[Step], packed: usize, terms: usize) -> f32 {
        let (lanes, run) = (self.tiler.lanes(), loop_at(columns, 0));
        let is_run = |operand: usize| run.strides[operand] == 1 && run.extent >= 4;
        let (height, width) = (positions(rows) as f32, positions(columns));
        let multiplying = height * width.div_ceil(lanes) as f32 / 2.0;
        let packing = if is_run(packed) { 0.25 } else { 1.0 };
        let storing = if is_run(OUT) { 0.0 } else { 2.0 };
        multiplying + width as f32 * (packing + storing * height / terms.min(DEPTH) as f32)
    }

    /// # Safety
    /// As for [`multiply`](Self::multiply).
    unsafe fn by_blocks(&mut self, plan: &ProductPlan, origins: Origins<T>, adds: bool) {
        let [lanes, vectors] = [self.tiler.lanes(), self.tiler.vectors()];
        let (columns, terms) = (positions(&plan.columns), positions(&plan.inner));
        let room = BLOCK_BYTES / size_of::<T>();
        let depth = even_part(terms, (room / columns).clamp(DEPTH, MOST_DEPTH));
        let panels = ((room / depth).min(MOST_WIDTH)).div_ceil(lanes * vectors);
        let width = even_part(columns.div_ceil(lanes * vectors), panels) * lanes * vectors;

        // Terms that are a line apart would fill the cache with their neighbours, and often all
        // fall into the same set of it.
        let stride = loop_at(&plan.inner, 0).strides[LEFT].unsigned_abs();
        let stages = stride >= CACHE_LINE / size_of::<T>() && columns > lanes * vectors;
        if stages {
            self.staged.0.resize(ROWS * depth, T::default());
            self.staged.1.clear();
            self.staged.1.extend((0..).step_by(ROWS).take(depth));
        }

        let mut column_walk = Walk::new(&plan.columns);
        for _ in 0..columns.div_ceil(width) {
            let block = column_walk.by_ref().take(width);
            self.packed.arrange(block, [lanes, vectors], depth);
            let mut term_walk = Walk::new(&plan.inner);
            for done in 0..terms.div_ceil(depth) {
                let [in_left, in_right] = &mut self.terms;
                in_left.clear();
                in_right.clear();
                for term in term_walk.by_ref().take(depth) {
                    in_left.push(term[LEFT]);
                    in_right.push(term[RIGHT]);
                }
                // SAFETY: these are columns and terms of the caller's plan. After the first terms,
                // the block's part of the result is initialized.
                unsafe {
                    self.packed.pack(origins.right, in_right);
                    self.each_row(&plan.rows, origins, stages, adds || done > 0);
                }
            }
        }
    }

    /// Multiplies all the `rows` by the packed block.
    ///
    /// # Safety
    /// As for [`multiply`](Self::multiply), and the block holds columns and terms of that plan.
    unsafe fn each_row(&mut self, rows: &[Step], origins: Origins<T>, stages: bool, adds: bool) {
        let mut walk = Walk::new(rows);
        let mut take = || {
            let first = walk.next()?;
            // A tile with fewer rows repeats its first, and stores only those that it has.
            let (mut starts, mut count) = ([origins.offset(first); ROWS], 1);
            for row in walk.by_ref().take(ROWS - 1) {
                starts[count] = origins.offset(row);
                count += 1;
            }
            Some((starts, count))
        };
        let mut next = take();
        while let Some((starts, count)) = next {
            next = take();
            let (mut left, mut terms) = (starts.map(|start| start.left), &self.terms[0][..]);
            if stages {
                let (copy, copy_terms) = &mut self.staged;
                for (places, &term) in copy.as_chunks_mut::<ROWS>().0.iter_mut().zip(terms) {
                    // SAFETY: each of these is a row and a term of the caller's plan.
                    *places = left.map(|row| unsafe { *row.offset(term) });
                }
                left = core::array::from_fn(|row| copy[row..].as_ptr());
                terms = &copy_terms[..terms.len()];
            }
            for panel in &self.packed.panels {
                let is_in_place = panel.is_dense && count % 2 == 0;
                let (first, spare) = (self.packed.columns[panel.first], self.spare.as_mut_ptr());
                let tile = Tile {
                    left,
                    terms,
                    panel: self.packed.elements(panel),
                    out: core::array::from_fn(|row| match is_in_place {
                        true => starts[row].out.wrapping_offset(first[OUT]),
                        false => spare.wrapping_add(row * self.spare.len() / ROWS),
                    }),
                    rows: count.next_multiple_of(2),
                    vectors: panel.vectors,
                    adds: adds && is_in_place,
                };
                // SAFETY: the rows, the terms and the columns are those of the caller's plan. The
                // tile goes to the result only if its vectors cover exactly the panel's columns.
                unsafe {
                    self.tiler.multiply(&tile);
                    if !is_in_place {
                        scatter(
                            &self.spare,
                            &starts[..count],
                            self.packed.columns_of(panel),
                            adds,
                        );
                    }
                }
            }
        }
    }
}

/// Stores a `tile` one element at a time.
///
/// # Safety
/// Each row plus each column is an element of the result, which is initialized if this `adds`.
unsafe fn scatter<T: Copy + Add<Output = T>>(
    tile: &[T],
    rows: &[Origins<T>],
    columns: &[Offsets],
    adds: bool,
) {
    for (row, sums) in rows.iter().zip(tile.chunks(tile.len() / ROWS)) {
        for (column, &sum) in columns.iter().zip(sums) {
            // SAFETY: the caller guarantees that this is an element, and that it may be read.
            unsafe {
                let out = row.out.offset(column[OUT]);
                out.write(if adds { *out + sum } else { sum });
            }
        }
    }
}

/// The size of the parts, if `whole` is cut evenly into as few as have at most `most` each.
pub fn even_part(whole: usize, most: usize) -> usize {
    whole.div_ceil(whole.div_ceil(most))
}
