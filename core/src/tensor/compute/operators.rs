//! Arithmetic and logic between tensors, views and scalars.

use super::zip::{map_as, update_as};
use crate::error::or_panic;
use crate::tensor::{Tensor, TensorRef, View, ViewMut, zip};
use crate::{Broadcast, Element, Shape};
use core::ops;

mod sealed {
    pub trait Sealed<T> {}
}

/// The right side of an operator or a comparison on a tensor of `T`: a `T`, a tensor or a view of
/// `T`, or a reference to one. It is broadcast to the left side's shape.
///
/// The operators are `+ - * / %`, `& | ^`, their assigning forms, and unary `-` and `!`. Each does
/// to each element what Rust does, on overflow and division by zero too. An owned tensor on the left
/// is reused for the result. They panic if the right side does not broadcast, and
/// [`Zip::try_map`](crate::Zip::try_map) does not.
///
/// ```
/// use rankwise::prelude::*;
///
/// let x = Tensor::from([[1.0, 2.0], [3.0, 4.0]]);
/// let mut y = (&x - x.slice(t![0])) * 0.5;
/// y += 1.0;
/// assert_eq!(y, Tensor::from([[1.0, 1.0], [2.0, 2.0]]));
/// ```
#[diagnostic::on_unimplemented(
    message = "expected `{T}` or a tensor of `{T}` on the right side, found `{Self}`",
    label = "the element types differ",
    note = "convert a tensor with `cast()`, and a number with `as`"
)]
pub trait Operand<T>: sealed::Sealed<T> {
    /// The shape, which is `()` for a scalar.
    type Shape: Shape;

    #[doc(hidden)]
    fn operand(&self) -> View<'_, T, Self::Shape>;
}

impl<T: Element> sealed::Sealed<T> for T {}
#[diagnostic::do_not_recommend]
impl<T: Element> Operand<T> for T {
    type Shape = ();

    #[inline(always)]
    fn operand(&self) -> View<'_, T, ()> {
        View::scalar(self)
    }
}

macro_rules! operands {
    ($($kind:ty),*) => {$(
        impl<T, S: Shape> sealed::Sealed<T> for $kind {}
        #[diagnostic::do_not_recommend]
        impl<T, S: Shape> Operand<T> for $kind {
            type Shape = S;

            #[inline(always)]
            fn operand(&self) -> View<'_, T, S> {
                self.view()
            }
        }
    )*};
}
operands!(Tensor<T, S>, View<'_, T, S>, &Tensor<T, S>, &View<'_, T, S>, &ViewMut<'_, T, S>, &TensorRef<T, S>);

impl<T: Element, S: Shape> TensorRef<T, S> {
    #[inline]
    #[track_caller]
    fn combine_in_place<R: Operand<T>>(
        &mut self,
        op: &'static str,
        right: &R,
        f: impl Fn(T, T) -> T,
    ) {
        let right = right.operand();
        match right.get([0; 0].as_slice()) {
            Some(&scalar) => self.map_in_place(move |x| f(x, scalar)),
            None => or_panic(update_as(zip((right,)), op, self, move |x, (y,)| {
                *x = f(*x, y)
            })),
        }
    }
}

macro_rules! binary {
    ($($op:ident $method:ident $op_assign:ident $method_assign:ident,)*) => {$(
        binary!(@borrowed $op $method: View<'_, T, S>, &Tensor<T, S>, &View<'_, T, S>, &ViewMut<'_, T, S>, &TensorRef<T, S>);
        binary!(@assign $op $method $op_assign $method_assign: TensorRef<T, S>, Tensor<T, S>, ViewMut<'_, T, S>);

        impl<T: Element + ops::$op<Output = T>, S: Shape + Broadcast<R::Shape>, R: Operand<T>> ops::$op<R> for Tensor<T, S> {
            type Output = Self;

            #[track_caller]
            fn $method(mut self, right: R) -> Self {
                self.combine_in_place(stringify!($method), &right, T::$method);
                self
            }
        }
    )*};
    (@borrowed $op:ident $method:ident: $($left:ty),*) => {$(
        impl<T: Element + ops::$op<Output = T>, S: Shape + Broadcast<R::Shape>, R: Operand<T>> ops::$op<R> for $left {
            type Output = Tensor<T, S>;

            #[track_caller]
            fn $method(self, right: R) -> Tensor<T, S> {
                combine(&self, stringify!($method), &right, T::$method)
            }
        }
    )*};
    (@assign $op:ident $method:ident $op_assign:ident $method_assign:ident: $($left:ty),*) => {$(
        impl<T: Element + ops::$op<Output = T>, S: Shape + Broadcast<R::Shape>, R: Operand<T>> ops::$op_assign<R> for $left {
            #[track_caller]
            fn $method_assign(&mut self, right: R) {
                self.combine_in_place(stringify!($method_assign), &right, T::$method);
            }
        }
    )*};
}
binary! {
    Add add AddAssign add_assign,
    Sub sub SubAssign sub_assign,
    Mul mul MulAssign mul_assign,
    Div div DivAssign div_assign,
    Rem rem RemAssign rem_assign,
    BitAnd bitand BitAndAssign bitand_assign,
    BitOr bitor BitOrAssign bitor_assign,
    BitXor bitxor BitXorAssign bitxor_assign,
}

macro_rules! unary {
    ($op:ident $method:ident: $($borrowed:ty),*) => {
        impl<T: Element + ops::$op<Output = T>, S: Shape> ops::$op for Tensor<T, S> {
            type Output = Self;

            fn $method(mut self) -> Self {
                self.map_in_place(T::$method);
                self
            }
        }

        $(impl<T: Element + ops::$op<Output = T>, S: Shape> ops::$op for $borrowed {
            type Output = Tensor<T, S>;

            #[track_caller]
            fn $method(self) -> Tensor<T, S> {
                self.map(T::$method)
            }
        })*
    };
}
unary!(Neg neg: View<'_, T, S>, &Tensor<T, S>, &View<'_, T, S>, &ViewMut<'_, T, S>, &TensorRef<T, S>);
unary!(Not not: View<'_, T, S>, &Tensor<T, S>, &View<'_, T, S>, &ViewMut<'_, T, S>, &TensorRef<T, S>);

#[track_caller]
fn scalar_with<T: Element, S: Shape>(
    left: T,
    right: &TensorRef<T, S>,
    f: impl Fn(T, T) -> T,
) -> Tensor<T, S> {
    right.map(move |x| f(left, x))
}

fn scalar_with_owned<T: Element, S: Shape>(
    left: T,
    mut right: Tensor<T, S>,
    f: impl Fn(T, T) -> T,
) -> Tensor<T, S> {
    right.map_in_place(move |x| f(left, x));
    right
}

// The orphan rule allows a scalar on the left only type by type.
macro_rules! scalar_first {
    ($($scalar:ty)*) => {$(
        scalar_first!(@each $scalar: Add add, Sub sub, Mul mul, Div div);
    )*};
    (@each $scalar:ty: $($op:ident $method:ident),*) => {$(
        scalar_first!(@borrowed $scalar, $op $method: View<'_, $scalar, S>, &Tensor<$scalar, S>);

        impl<S: Shape> ops::$op<Tensor<$scalar, S>> for $scalar {
            type Output = Tensor<$scalar, S>;

            fn $method(self, right: Tensor<$scalar, S>) -> Self::Output {
                scalar_with_owned(self, right, ops::$op::$method)
            }
        }
    )*};
    (@borrowed $scalar:ty, $op:ident $method:ident: $($right:ty),*) => {$(
        impl<S: Shape> ops::$op<$right> for $scalar {
            type Output = Tensor<$scalar, S>;

            #[track_caller]
            fn $method(self, right: $right) -> Self::Output {
                scalar_with(self, &right, ops::$op::$method)
            }
        }
    )*};
}
scalar_first!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize f32 f64);

/// A new tensor of `f` of each element and the one of `right`, for an operation called `op`.
#[inline]
#[track_caller]
pub fn combine<T: Element, S: Shape, U, R: Operand<T>>(
    left: &TensorRef<T, S>,
    op: &'static str,
    right: &R,
    f: impl Fn(T, T) -> U,
) -> Tensor<U, S> {
    let right = right.operand();
    match right.get([0; 0].as_slice()) {
        // A scalar stays in a register.
        Some(&scalar) => left.map(move |x| f(x, scalar)),
        None => or_panic(map_as(zip((left, right)), op, move |(x, y)| f(x, y))),
    }
}
