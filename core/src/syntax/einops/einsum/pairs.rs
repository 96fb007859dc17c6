//! Multiplies all the operands, two at a time.

use super::axes::Axes;
use super::order::{AxisSet, cheapest_pair, set_of, still_needed};
use super::term::{Elements, Steps, Term};
use crate::kernel::threads::Threads;
use crate::{Arithmetic, DynRank, Error, Tensor, View};
use alloc::vec::Vec;

/// The result, without its axes of extent 1.
pub(super) fn contract<T: Arithmetic>(
    operands: &[View<T, DynRank>],
    axes: &Axes,
    threads: Threads,
) -> Result<Tensor<T, DynRank>, Error> {
    let extents = &axes.extents;
    let steps = Steps { extents, threads };
    let result = steps.listed(&axes.result, AxisSet::MAX);
    let term = |(&view, axes): (_, &Vec<usize>)| Term {
        elements: Elements::Borrowed(view),
        axes: axes.clone(),
    };
    let mut terms: Vec<_> = operands.iter().zip(&axes.operands).map(term).collect();
    let sets = |terms: &[Term<T>]| {
        terms
            .iter()
            .map(|term| steps.set_of(term))
            .collect::<Vec<_>>()
    };

    if let [term] = &terms[..] {
        return match steps.set_of(term) == set_of(&result) {
            true => steps.arranged(term, &result)?.try_to_tensor(),
            false => steps.sum(term, &result),
        };
    }
    // An axis that only one operand has is summed first, which makes every product smaller.
    for number in 0..terms.len() {
        let needed = still_needed(&sets(&terms), [number; 2], set_of(&result));
        if steps.set_of(&terms[number]) & !needed != 0 {
            let axes = steps.listed(&terms[number].axes, needed);
            let elements = Elements::Owned(steps.sum(&terms[number], &axes)?);
            terms[number] = Term { elements, axes };
        }
    }
    while terms.len() > 2 {
        let sets = sets(&terms);
        let ([first, second], _) = cheapest_pair(&sets, set_of(&result), extents);
        let needed = still_needed(&sets, [first, second], set_of(&result));
        let right = terms.remove(second);
        let axes = steps.listed(&[&terms[first].axes[..], &right.axes].concat(), needed);
        let elements = Elements::Owned(steps.multiply(&terms[first], &right, &axes)?);
        terms[first] = Term { elements, axes };
    }
    steps.multiply(&terms[0], &terms[1], &result)
}
