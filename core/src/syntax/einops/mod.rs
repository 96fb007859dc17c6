//! What `rearrange!`, `repeat!`, `reduce!` and `einsum!` expand to. It is not part of the API, and
//! may change in any release.
//!
//! Each function takes a closure that it never calls, whose type gives the shape of the result. That
//! shape is checked again at run time.

mod check;
#[cfg(feature = "matmul")]
mod einsum;
mod macros;
mod plan;

pub use check::{DivideFollowed, DivideLater, MultiplyFollowed, MultiplyLater, Types};
#[cfg(feature = "matmul")]
pub use einsum::{Equation, Extents, NO_END, NoOperand, einsum, fallbacks};
pub use plan::{ELLIPSIS, Pattern};

use crate::error::reported_as;
use crate::kernel::reduce::reducer::Extreme;
use crate::shape::shape_of;
use crate::tensor::reduce::folded::Reduction;
use crate::{DynRank, Element, Error, Scalar, Shape, Summable, Tensor, TensorRef};
use plan::Rearrangement;

macro_rules! operations {
    ($($name:ident<T: $bound:ident> -> $out:ty = $run:ident($op:literal $(, $argument:expr)*);)*) => {$(
        #[doc = concat!("Does the work of `", $op, "!`.")]
        pub fn $name<T: $bound, S: Shape, O: Shape>(
            input: &TensorRef<T, S>,
            pattern: &Pattern,
            _: fn(Types<S>) -> Types<O>,
        ) -> Result<Tensor<$out, O>, Error> {
            let result = $run($op, input.lend_threads(&input.view().into_dyn()), pattern $(, $argument)*);
            result.and_then(Tensor::try_into_shape).map_err(reported_as($op))
        }
    )*};
}
operations! {
    rearrange<T: Element> -> T = copy("rearrange");
    repeat<T: Element> -> T = copy("repeat");
    sum<T: Summable> -> T::Sum = reduce("reduce", Empty::Allowed, T::sums);
    mean<T: Summable> -> T::Mean = reduce("reduce", Empty::Allowed, T::means);
    prod<T: Summable> -> T::Sum = reduce("reduce", Empty::Allowed, T::products);
    min<T: Scalar> -> T = reduce("reduce", Empty::Refused, |of| of.by::<Extreme<false>>());
    max<T: Scalar> -> T = reduce("reduce", Empty::Refused, |of| of.by::<Extreme<true>>());
}

/// Whether a reduction has a result for no elements.
#[derive(PartialEq)]
enum Empty {
    Allowed,
    Refused,
}

fn copy<T: Element>(
    op: &'static str,
    input: &TensorRef<T, DynRank>,
    pattern: &Pattern,
) -> Result<Tensor<T, DynRank>, Error> {
    let plan = Rearrangement::new(op, pattern, &input.extents())?;
    let parts = plan.arrange(plan.split(input.view())?)?;
    input
        .lend_threads(&parts)
        .try_to_tensor()?
        .try_into_reshaped(&*plan.extents)
}

fn reduce<T, U>(
    op: &'static str,
    input: &TensorRef<T, DynRank>,
    pattern: &Pattern,
    empty: Empty,
    run: impl FnOnce(&Reduction<T, DynRank, DynRank>) -> Result<Tensor<U, DynRank>, Error>,
) -> Result<Tensor<U, DynRank>, Error> {
    let plan = Rearrangement::new(op, pattern, &input.extents())?;
    if let Some(axis) = plan
        .empty_reduced_axis()
        .filter(|_| empty == Empty::Refused)
    {
        return Err(Error::EmptyAxis { op, axis });
    }
    let parts = plan.arrange(plan.split(input.view())?)?;
    run(&Reduction {
        op,
        tensor: input.lend_threads(&parts),
        axes: plan.kept..parts.rank(),
        shape: shape_of(op, &plan.extents)?,
    })
}
