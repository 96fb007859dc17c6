//! `einsum!`: any sum of products, as a few batched matrix products.

mod axes;
mod check;
mod order;
mod term;

pub use axes::Equation;
pub use check::{Extents, NO_END, fallbacks};

use super::check::Types;
use crate::error::reported_as;
use crate::kernel::threads::Threads;
use crate::layout::check_bytes;
use crate::shape::shape_of;
use crate::tensor::compute::cast::cast_as;
use crate::tensor::compute::matmul::Factor;
use crate::tensor::owned::zeros;
use crate::tensor::views::regroup::real_parts;
use crate::{Arithmetic, DynRank, Error, Scalar, Shape, Tensor, View};
use alloc::vec::Vec;
use axes::{Axes, OP};
use order::{cheapest_pair, set_of, still_needed};
use term::{Elements, Steps, Term};

/// Fills the place of an operand that the call does not have.
#[derive(Debug)]
pub struct NoOperand;

/// An operand with elements of the type `T`, or [`NoOperand`].
#[diagnostic::on_unimplemented(
    message = "the first operand of this `einsum!` has elements of type `{T}`, and another does not",
    label = "the element types differ",
    note = "convert one of them with `cast()`"
)]
pub trait Operand<'a, T> {
    /// Its shape.
    type Shape;

    /// The operand with a run-time rank.
    fn erased(self) -> Option<Factor<'a, T, DynRank>>;
}

#[diagnostic::do_not_recommend]
impl<'a, T> Operand<'a, T> for NoOperand {
    type Shape = ();

    fn erased(self) -> Option<Factor<'a, T, DynRank>> {
        None
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T, S: Shape> Operand<'a, T> for Factor<'a, T, S> {
    type Shape = S;

    fn erased(self) -> Option<Factor<'a, T, DynRank>> {
        let (view, threads) = (self.view.into_dyn(), self.threads);
        Some(Factor { view, threads })
    }
}

/// Does the work of `einsum!`.
#[allow(
    clippy::type_complexity,
    reason = "an alias would hide the four shapes"
)]
pub fn einsum<'a, T: Arithmetic, A: Shape, B, C, D, O: Shape>(
    a: Factor<'a, T, A>,
    b: impl Operand<'a, T, Shape = B>,
    c: impl Operand<'a, T, Shape = C>,
    d: impl Operand<'a, T, Shape = D>,
    equation: &Equation,
    _: fn(Types<A>, Types<B>, Types<C>, Types<D>) -> Types<O>,
) -> Result<Tensor<T, O>, Error> {
    let operands = [a.erased(), b.erased(), c.erased(), d.erased()];
    let result = evaluate(&operands, equation).and_then(Tensor::try_into_shape);
    result.map_err(reported_as(OP))
}

fn evaluate<T: Arithmetic>(
    operands: &[Option<Factor<T, DynRank>>],
    equation: &Equation,
) -> Result<Tensor<T, DynRank>, Error> {
    let views: Vec<_> = operands
        .iter()
        .flatten()
        .map(|operand| operand.view)
        .collect();
    let threads = operands
        .iter()
        .flatten()
        .map(|operand| operand.threads)
        .fold(Threads::One, Threads::max);
    let shapes: Vec<_> = views.iter().map(|view| view.extents()).collect();
    let axes = Axes::new(equation, &shapes)?;
    let extents: Vec<_> = axes.result.iter().map(|&axis| axes.extents[axis]).collect();
    if axes.extents.contains(&0) {
        return zeros(OP, shape_of(OP, &extents)?);
    }
    check_bytes(OP, &extents, size_of::<T>())?;
    let result = if const { size_of::<T>() == 2 } && !T::Real::KIND.is_integer() {
        // A sum in half precision would stop growing after a few thousand terms.
        let widened = views.iter().map(|&view| cast_as(OP, &real_parts(view)));
        let widened: Vec<Tensor<f32, DynRank>> = widened.collect::<Result<_, _>>()?;
        let views: Vec<_> = widened.iter().map(|tensor| tensor.view()).collect();
        let halves = cast_as(OP, &contract(&views, &axes, threads)?)?;
        let shape = halves.shape();
        Tensor::new(
            OP,
            halves.into_vec().into_iter().map(T::from_real).collect(),
            shape,
        )?
    } else {
        contract(&views, &axes, threads)?
    };
    result.try_into_reshaped(&extents)
}

/// The result, without its axes of extent 1.
fn contract<T: Arithmetic>(
    operands: &[View<T, DynRank>],
    axes: &Axes,
    threads: Threads,
) -> Result<Tensor<T, DynRank>, Error> {
    let extents = &axes.extents;
    let steps = Steps { extents, threads };
    let result = steps.listed(&axes.result, order::AxisSet::MAX);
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
