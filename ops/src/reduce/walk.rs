//! Feeds the elements of a view to accumulators, in one pass in row-major order.

use super::reducers::{Accumulate, Reducer};
use crate::__private::for_each_run;
use crate::{DynRank, Element, Error, Shape, Split, Tensor, View};
use core::ops::Range;

/// This many results are accumulated at a time, on the stack.
const BLOCK: usize = 1024;

/// Reduces all of `view`.
pub(crate) fn everything<T: Element, S: Shape, R: Reducer<T>>(
    op: &'static str,
    view: View<T, S>,
    mut reducer: R,
) -> Result<R::Output, Error> {
    let axes = 0..view.rank();
    let count = count::<T, R>(op, &view.extents(), axes.clone())?;
    let mut state = [R::State::default()];
    accumulate(view, axes, &mut state, &mut reducer);
    R::finish(op, state[0], count)
}

/// Reduces the neighbouring `axes` of `view`. `shape` has an element for each position on the others.
pub(crate) fn along<T: Element, O: Shape, R: Reducer<T>>(
    op: &'static str,
    view: View<T, DynRank>,
    axes: Range<usize>,
    shape: O,
    mut reducer: R,
) -> Result<Tensor<R::Output, O>, Error> {
    let count = count::<T, R>(op, &view.extents(), axes.clone())?;
    let mut result = crate::__private::zeros(op, shape)?;
    let mut states = [R::State::default(); BLOCK];
    each_block(view, &axes, result.as_mut_slice(), &mut |block, outputs| {
        let states = &mut states[..outputs.len()];
        states.fill(R::State::default());
        accumulate(block, axes.clone(), states, &mut reducer);
        outputs
            .iter_mut()
            .zip(states)
            .try_for_each(|(output, state)| {
                R::finish(op, *state, count).map(|value| *output = value)
            })
    })?;
    Ok(result)
}

/// How many elements go into each result.
fn count<T, R: Reducer<T>>(
    op: &'static str,
    extents: &[usize],
    mut axes: Range<usize>,
) -> Result<usize, Error> {
    let count = extents[axes.clone()].iter().product();
    match axes.find(|&axis| R::NEEDS_ELEMENT && extents[axis] == 0) {
        Some(axis) => Err(Error::EmptyAxis { op, axis }),
        None => Ok(count),
    }
}

/// Halves the outermost axis that is not reduced until the results of a part fit one block.
fn each_block<T, U>(
    view: View<T, DynRank>,
    axes: &Range<usize>,
    outputs: &mut [U],
    visit: &mut impl FnMut(View<T, DynRank>, &mut [U]) -> Result<(), Error>,
) -> Result<(), Error> {
    let extents = view.extents();
    let outermost = (0..extents.len()).find(|axis| !axes.contains(axis) && extents[*axis] > 1);
    let Some(axis) = outermost.filter(|_| outputs.len() > BLOCK) else {
        return visit(view, outputs);
    };
    let mid = extents[axis] / 2;
    let (front, back) = view.split_at(axis, mid);
    let (front_outputs, back_outputs) = outputs.split_at_mut(outputs.len() / extents[axis] * mid);
    each_block(front, axes, front_outputs, visit)?;
    each_block(back, axes, back_outputs, visit)
}

/// Adds each element to its state. There is one for each position on the axes other than `axes`.
pub(super) fn accumulate<T: Element, S: Shape, A: Accumulate<T>>(
    view: View<T, S>,
    axes: Range<usize>,
    states: &mut [A::State],
    with: &mut A,
) {
    let extents = view.extents();
    let along: usize = extents[axes.clone()].iter().product();
    let across: usize = extents[axes.end..].iter().product();
    // The next element is number `index` of those for the state at `first + column`.
    let (mut first, mut index, mut column) = (0, 0, 0);
    for_each_run(
        &view,
        #[inline(always)]
        |mut run| {
            while !run.is_empty() {
                let piece;
                if across == 1 {
                    (piece, run) = run.split_at(run.len().min(along - index));
                    with.add_all(&mut states[first], piece, index);
                    index += piece.len();
                } else {
                    (piece, run) = run.split_at(run.len().min(across - column));
                    for (state, &x) in states[first + column..].iter_mut().zip(piece) {
                        with.add(state, x, index);
                    }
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
