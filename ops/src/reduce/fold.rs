//! Folds a closure along one axis, in one pass in row-major order.

use crate::__private::for_each_run;
use crate::{Element, Shape, TensorRef};

/// Folds each element into its state. There is one for each position on the axes other than `axis`.
pub(super) fn fold_into<T: Element, S: Shape, B: Copy>(
    tensor: &TensorRef<T, S>,
    axis: usize,
    states: &mut [B],
    mut f: impl FnMut(B, T) -> B,
) {
    let extents = tensor.extents();
    let (along, across) = (extents[axis], extents[axis + 1..].iter().product::<usize>());
    // The next element is number `index` of those for the state at `first + column`.
    let (mut first, mut index, mut column) = (0, 0, 0);
    for_each_run(
        tensor,
        #[inline(always)]
        |mut run| {
            while !run.is_empty() {
                let piece;
                if across == 1 {
                    (piece, run) = run.split_at(run.len().min(along - index));
                    states[first] = piece.iter().copied().fold(states[first], &mut f);
                    index += piece.len();
                } else {
                    (piece, run) = run.split_at(run.len().min(across - column));
                    for (state, &x) in states[first + column..].iter_mut().zip(piece) {
                        *state = f(*state, x);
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
