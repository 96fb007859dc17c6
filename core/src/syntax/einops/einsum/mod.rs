//! `einsum!`: any sum of products, as a few products of two operands.
//!
//! The macro passes its pattern twice. One is a closure that is never called, whose type is the
//! shape of the result. The other is data, from which this module picks the order of the products.

mod axes;
mod check;
#[cfg(feature = "half")]
mod halves;
mod order;
mod pairs;
mod term;

pub use axes::Equation;
pub use check::{Extents, NO_END, fallbacks};

use super::check::Types;
use crate::error::reported_as;
use crate::kernel::threads::Threads;
use crate::layout::check_bytes;
use crate::shape::shape_of;
use crate::tensor::owned::zeros;
use crate::tensor::product::contract::Factor;
use crate::{Arithmetic, DynRank, Error, Shape, Tensor};
use alloc::vec::Vec;
use axes::{Axes, OP};
use pairs::contract;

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
    #[cfg(feature = "half")]
    if const {
        size_of::<T>() == 2
            && matches!(
                <T::Real as crate::Scalar>::KIND,
                crate::element::Kind::Float
            )
    } {
        let mut result = zeros(OP, shape_of(OP, &extents)?)?;
        halves::contract_in_f32(&views, &axes, threads, result.view_mut())?;
        return Ok(result);
    }
    contract(&views, &axes, threads)?.try_into_reshaped(&extents)
}
