//! Folds a closure along some axes, in one pass in row-major order.

use crate::tensor::compute::map::for_each_run;
use crate::{Element, Error, Shape, Split, TensorRef};
use core::ops::Range;

/// What a fold does with its elements.
pub trait Folder<B, T: Copy> {
    fn one(&mut self, state: B, x: T) -> B;

    /// Folds several elements into one state.
    #[inline(always)]
    fn many(&mut self, state: B, xs: &[T]) -> B {
        xs.iter().fold(state, |state, &x| self.one(state, x))
    }

    /// Folds each row of `xs` into its state. The rows lie end to end, and have `len` elements.
    #[inline(always)]
    fn rows(&mut self, states: &mut [B], xs: &[T], len: usize)
    where
        B: Copy,
    {
        for (state, row) in states.iter_mut().zip(xs.chunks_exact(len)) {
            *state = self.many(*state, row);
        }
    }

    /// Folds each element into the state at its own position.
    #[inline(always)]
    fn across(&mut self, states: &mut [B], xs: &[T])
    where
        B: Copy,
    {
        for (state, &x) in states.iter_mut().zip(xs) {
            *state = self.one(*state, x);
        }
    }
}

impl<B, T: Copy, F: FnMut(B, T) -> B> Folder<B, T> for F {
    #[inline(always)]
    fn one(&mut self, state: B, x: T) -> B {
        self(state, x)
    }
}

/// Like [`fold_into`], on the threads of `tensor`, each of which gets some of the states.
pub fn fold_on_threads<T: Element + Sync, S: Shape, B: Copy + Send>(
    tensor: &TensorRef<T, S>,
    axes: Range<usize>,
    states: &mut [B],
    folder: impl Folder<B, T> + Copy + Sync,
) -> Result<(), Error> {
    let whole = tensor.view().into_dyn();
    let divided = (0..whole.rank()).find(|axis| !axes.contains(axis) && whole.extent(*axis) > 1);
    let units = divided.map_or(1, |axis| whole.extent(axis));
    let work = (
        states.len() / units,
        whole.len().saturating_mul(size_of::<T>()),
    );
    tensor
        .threads()
        .each_stretch(states, work, |positions, states| {
            let axis = divided.filter(|_| positions.len() < units);
            let part = axis.map_or(whole, |axis| whole.slice_axis(axis, positions));
            fold_into(&part, axes.clone(), states, folder);
            Ok(())
        })
}

/// Folds each element into its state. There is one for each position on the axes other than `axes`.
pub fn fold_into<T: Element, S: Shape, B: Copy>(
    tensor: &TensorRef<T, S>,
    axes: Range<usize>,
    states: &mut [B],
    mut folder: impl Folder<B, T>,
) {
    let extents = tensor.extents();
    let across: usize = extents[axes.end..].iter().product();
    let along: usize = extents[axes].iter().product();
    // The next element is number `index` of those for the state at `first + column`.
    let (mut first, mut index, mut column) = (0, 0, 0);
    for_each_run(
        tensor,
        #[inline(always)]
        |mut run| {
            while !run.is_empty() {
                let piece;
                if across == 1 {
                    // Whole rows go together, and a part of a row goes as one short row.
                    let len = run.len().min(along - index);
                    let rows = if len == along { run.len() / along } else { 1 };
                    (piece, run) = run.split_at(rows * len);
                    folder.rows(&mut states[first..][..rows], piece, len);
                    (first, index) = (first + rows - 1, index + len);
                } else {
                    (piece, run) = run.split_at(run.len().min(across - column));
                    folder.across(&mut states[first + column..], piece);
                    column += piece.len();
                    if column == across {
                        (index, column) = (index + 1, 0);
                    }
                }
                if index == along {
                    (first, index) = (first + across, 0);
                }
            }
        },
    );
}
