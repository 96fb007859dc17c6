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
use crate::kernel::reduce::reducer::{Extreme, Mean, Reducer, Sum};
use crate::shape::shape_of;
use crate::tensor::reduce::planned::reduce_axes;
use crate::{DynRank, Element, Error, Scalar, Shape, Tensor, TensorRef};
use plan::Rearrangement;

macro_rules! operations {
    ($($name:ident<T: $bound:ident> -> $out:ty = $run:ident $(<$reducer:ty>)? ($op:literal);)*) => {$(
        #[doc = concat!("Does the work of `", $op, "!`.")]
        pub fn $name<T: $bound, S: Shape, O: Shape>(
            input: &TensorRef<T, S>,
            pattern: &Pattern,
            _: fn(Types<S>) -> Types<O>,
        ) -> Result<Tensor<$out, O>, Error> {
            let result = $run::<T $(, $reducer)?>($op, input.lend_threads(&input.view().into_dyn()), pattern);
            result.and_then(Tensor::try_into_shape).map_err(reported_as($op))
        }
    )*};
}
operations! {
    rearrange<T: Element> -> T = copy("rearrange");
    repeat<T: Element> -> T = copy("repeat");
    sum<T: Scalar> -> T::Sum = reduce<Sum>("reduce");
    mean<T: Scalar> -> T::Mean = reduce<Mean>("reduce");
    min<T: Scalar> -> T = reduce<Extreme<false>>("reduce");
    max<T: Scalar> -> T = reduce<Extreme<true>>("reduce");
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

fn reduce<T: Scalar, R: Reducer<T>>(
    op: &'static str,
    input: &TensorRef<T, DynRank>,
    pattern: &Pattern,
) -> Result<Tensor<R::Output, DynRank>, Error> {
    let plan = Rearrangement::new(op, pattern, &input.extents())?;
    if let Some(axis) = plan.empty_reduced_axis().filter(|_| R::NEEDS_ELEMENT) {
        return Err(Error::EmptyAxis { op, axis });
    }
    let parts = plan.arrange(plan.split(input.view())?)?;
    let shape: DynRank = shape_of(op, &plan.extents)?;
    reduce_axes::<R, _, _, _>(
        op,
        input.lend_threads(&parts),
        plan.kept..parts.rank(),
        shape,
    )
}
