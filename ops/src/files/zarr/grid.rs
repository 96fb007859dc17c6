//! Cuts a selection along the borders of chunks or shards, which are the *cells* of a grid.

use super::error::Error;
use crate::__ops::Positions;
use crate::{DynRank, Reshape, Split, Viewable};
use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A `View` or a `ViewMut` of run-time rank.
pub(super) trait DynView: Viewable<Shape = DynRank, View<DynRank> = Self> + Send {}
impl<V: Viewable<Shape = DynRank, View<DynRank> = V> + Send> DynView for V {}

/// Selected elements of an array, and the view that they are read into or written from.
pub(super) struct Piece<V> {
    /// One *run* for each axis of the array, which gives the start, the length and the step of the
    /// selected positions. No run is empty, and each step is positive.
    pub(super) runs: Vec<Positions>,
    /// The view, which has one axis for each run.
    pub(super) view: V,
}

impl<V: DynView> Piece<V> {
    /// The piece for a `view` that has the extents of the `runs`, apart from any axes of extent 1.
    /// It is `None` if nothing is selected.
    pub(super) fn new(mut runs: Vec<Positions>, view: V) -> Option<Self> {
        let extents: Vec<usize> = runs.iter().map(|run| run.len).collect();
        if extents.contains(&0) {
            return None;
        }
        let mut view = view.reshape(&extents);
        for (axis, run) in runs.iter_mut().enumerate() {
            if run.step < 0 {
                run.start -= (run.len - 1) * step(run);
                run.step = -run.step;
                view = view.flip(axis);
            }
        }
        Some(Self { runs, view })
    }

    /// Cuts the piece along a grid whose cells have the extents `cell`, and calls `visit` with each
    /// part, on several threads. After an error, no more parts are started.
    pub(super) fn for_each_cell(
        self,
        cell: &[usize],
        visit: &(dyn Fn(Self) -> Result<(), Error> + Sync),
    ) -> Result<(), Error> {
        self.divide(cell, visit, &AtomicBool::new(false))
    }

    /// Cuts the piece along a grid whose cells have the extents `cell`, and returns the parts.
    pub(super) fn into_cells(self, cell: &[usize]) -> Vec<Self> {
        let (mut parts, mut pending) = (Vec::new(), Vec::from([self]));
        while let Some(piece) = pending.pop() {
            match piece.middle_cut(cell) {
                Some((axis, len)) => pending.extend(<[Self; 2]>::from(piece.split(axis, len))),
                None => parts.push(piece),
            }
        }
        parts
    }

    /// Finds an axis on which the piece crosses a border between cells. Returns that axis and the
    /// number of selected positions before the border, or `None` if the piece lies in one cell.
    fn middle_cut(&self, cell: &[usize]) -> Option<(usize, usize)> {
        let mut axes = self.runs.iter().zip(cell).enumerate();
        axes.find_map(|(axis, (run, &cell))| Some((axis, middle_border(run, cell)?)))
    }

    /// Halves the piece until each part lies in one cell. This needs no list of the cells, and
    /// never visits a cell that a large step jumps over.
    fn divide(
        self,
        cell: &[usize],
        visit: &(dyn Fn(Self) -> Result<(), Error> + Sync),
        has_failed: &AtomicBool,
    ) -> Result<(), Error> {
        if has_failed.load(Relaxed) {
            return Ok(());
        }
        let Some((axis, len)) = self.middle_cut(cell) else {
            return visit(self).inspect_err(|_| has_failed.store(true, Relaxed));
        };
        let (front, back) = self.split(axis, len);
        let (front, back) = rayon::join(
            || front.divide(cell, visit, has_failed),
            || back.divide(cell, visit, has_failed),
        );
        front.and(back)
    }

    /// Splits the piece into its first `len` positions on `axis` and the rest.
    fn split(self, axis: usize, len: usize) -> (Self, Self) {
        let (mut front, mut back) = (self.runs.clone(), self.runs);
        front[axis].len = len;
        back[axis].start += len * step(&back[axis]);
        back[axis].len -= len;
        let (front_view, back_view) = self.view.split_at(axis, len);
        let piece = |runs, view| Self { runs, view };
        (piece(front, front_view), piece(back, back_view))
    }

    /// Whether the piece has an element in every chunk of its shard, where `cell` is the extents of
    /// a chunk and `outer` is those of a shard. Chunks beyond the array's `extents` do not count.
    /// The piece must lie within one shard.
    pub(super) fn touches_all(&self, cell: &[usize], outer: &[usize], extents: &[usize]) -> bool {
        self.runs.iter().enumerate().all(|(axis, run)| {
            let (cell, outer) = (cell[axis], outer[axis]);
            let cells = (outer.min(extents[axis] - run.start / outer * outer)).div_ceil(cell);
            let last = run.start + (run.len - 1) * step(run);
            run.len.min(last / cell - run.start / cell + 1) == cells
        })
    }

    /// The index in the grid of the cell that holds the first element.
    pub(super) fn cell_index(&self, cell: &[usize]) -> Vec<u64> {
        (self.runs.iter().zip(cell))
            .map(|(run, cell)| (run.start / cell) as u64)
            .collect()
    }
}

fn step(run: &Positions) -> usize {
    run.step.unsigned_abs()
}

/// How many positions of `run` lie before a border near its middle, or `None` if it crosses none.
fn middle_border(run: &Positions, cell: usize) -> Option<usize> {
    let cell_of = |position: usize| (run.start + position * step(run)) / cell;
    if cell_of(0) == cell_of(run.len - 1) {
        return None;
    }
    let border = cell * cell_of(run.len / 2).max(cell_of(0) + 1);
    Some((border - run.start).div_ceil(step(run)))
}
