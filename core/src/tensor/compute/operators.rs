//! Arithmetic and logic between tensors, views and scalars.

use super::arithmetic;
use super::map::replace_each;
use super::zip::{map_as, update_as};
use crate::error::or_panic;
use crate::kernel::zip::Sequence;
use crate::tensor::{AsView, Tensor, TensorRef, View, ViewMut, zip};
use crate::{Broadcast, Element, Shape};
use core::ops;

mod sealed {
    pub trait Sealed<T> {}
}

/// The right side of an operator or a comparison on a tensor of `T`: a `T`, a tensor or a view of
/// `T`, or a reference to one. It is broadcast to the left side's shape.
///
/// The operators are `+ - * / %`, `& | ^`, `<< >>`, their assigning forms, and unary `-` and `!`.
/// Each does to each element what Rust does, on overflow and division by zero too. An owned tensor
/// on the left is reused for the result, or else one on the right that has the same extents. They
/// panic if the right side does not broadcast, and [`Zip::try_map`](crate::Zip::try_map) does not.
/// On complex numbers, `*` and `/` also take a real number.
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

    /// Whether this is a tensor whose memory can hold a result.
    #[doc(hidden)]
    const IS_OWNED: bool = false;

    /// The tensor of an operand that is owned, under another type for its own extents.
    #[doc(hidden)]
    fn into_owned<S: Shape>(self, _shape: S) -> Tensor<T, S>
    where
        Self: Sized,
    {
        unreachable!("this operand is borrowed")
    }
}

impl<T: Element> sealed::Sealed<T> for T {}
// The bound rules this impl out for a tensor, and so lets the right side decide an unknown `T`.
impl<T: Element> Operand<T> for T {
    type Shape = ();

    #[inline(always)]
    fn operand(&self) -> View<'_, T, ()> {
        View::scalar(self)
    }
}

macro_rules! operands {
    ($($kind:ty $({ $($owned:tt)* })?),*) => {$(
        impl<T, S: Shape> sealed::Sealed<T> for $kind {}
        #[diagnostic::do_not_recommend]
        impl<T, S: Shape> Operand<T> for $kind {
            type Shape = S;

            #[inline(always)]
            fn operand(&self) -> View<'_, T, S> {
                self.view()
            }

            $($($owned)*)?
        }
    )*};
}
operands! {
    Tensor<T, S> {
        const IS_OWNED: bool = true;

        #[inline]
        fn into_owned<O: Shape>(self, shape: O) -> Tensor<T, O> {
            or_panic(Tensor::new("operator", self.into_vec(), shape))
        }
    },
    View<'_, T, S>, ViewMut<'_, T, S>,
    &Tensor<T, S>, &View<'_, T, S>, &ViewMut<'_, T, S>, &TensorRef<T, S>,
    &mut Tensor<T, S>, &mut ViewMut<'_, T, S>, &mut TensorRef<T, S>,
    &&Tensor<T, S>, &&TensorRef<T, S>, &&mut Tensor<T, S>, &&mut TensorRef<T, S>
}

/// A new tensor of `f` of each element of `left` and the one of `right` that lines up with it.
/// A panic names the operation `op`.
#[inline]
#[track_caller]
pub fn combine<T: Element, U: Element, S: Shape>(
    op: &'static str,
    left: &TensorRef<T, S>,
    right: View<T, impl Shape>,
    f: impl Fn(T, T) -> U,
) -> Tensor<U, S> {
    match as_scalar(right) {
        // A scalar stays in a register.
        Some(scalar) => mapped(op, left, move |x| f(x, scalar)),
        None => or_panic(map_as(zip((left, right)), op, move |(x, y)| f(x, y))),
    }
}

/// As `map`, but a panic names the operation `op`.
#[inline]
#[track_caller]
pub(super) fn mapped<T: Element, U: Element, S: Shape>(
    op: &'static str,
    tensor: &TensorRef<T, S>,
    f: impl Fn(T) -> U,
) -> Tensor<U, S> {
    or_panic(map_as(zip((tensor,)), op, move |(x,)| f(x)))
}

/// Holds for any `Self` if `T` is an [`Element`].
///
/// The operators put this bound on their right side, in place of `T: Element`. rustc looks for an
/// operator before it knows that side, and if a bound fails by then, it says only that the operator
/// is missing. This bound fails later, with the message of `Element`.
#[diagnostic::on_unimplemented(
    message = "`{T}` cannot be copied as plain bytes: this needs `{T}: rankwise::Element`",
    label = "this operation needs an `Element`",
    note = "`map_ref` and `iter` take any type"
)]
pub trait CombinesWith<T> {
    #[track_caller]
    fn combine<S: Shape, R: Operand<T>>(
        op: &'static str,
        left: &TensorRef<T, S>,
        right: R,
        f: impl Fn(T, T) -> T,
    ) -> Tensor<T, S>;

    #[track_caller]
    fn combine_in_place<S: Shape, R: Shape>(
        op: &'static str,
        left: &mut TensorRef<T, S>,
        right: View<T, R>,
        f: impl Fn(T, T) -> T,
    );
}

impl<T: Element, Right> CombinesWith<T> for Right {
    #[inline]
    fn combine<S: Shape, R: Operand<T>>(
        op: &'static str,
        left: &TensorRef<T, S>,
        right: R,
        f: impl Fn(T, T) -> T,
    ) -> Tensor<T, S> {
        if const { R::IS_OWNED } && right.operand().raw.layout.has_extents_of(&left.raw.layout) {
            let mut result = right.into_owned(left.shape());
            or_panic(update_as(zip((left,)), op, &mut result, move |y, (x,)| {
                *y = f(x, *y)
            }));
            return result;
        }
        combine(op, left, right.operand(), f)
    }

    #[inline]
    fn combine_in_place<S: Shape, R: Shape>(
        op: &'static str,
        left: &mut TensorRef<T, S>,
        right: View<T, R>,
        f: impl Fn(T, T) -> T,
    ) {
        match as_scalar(right) {
            Some(scalar) => replace_each(left, Sequence::Any, move |x| f(x, scalar)),
            None => or_panic(update_as(zip((right,)), op, left, move |x, (y,)| {
                *x = f(*x, y)
            })),
        }
    }
}

/// The only element of an operand that has no axes.
#[inline(always)]
fn as_scalar<T: Copy, S: Shape>(operand: View<T, S>) -> Option<T> {
    (operand.rank() == 0).then(|| operand[[0; 0].as_slice()])
}

macro_rules! binary {
    ($($op:ident $method:ident $op_assign:ident $method_assign:ident,)*) => {$(
        binary!(@borrowed $op $method: View<'_, T, S>, &Tensor<T, S>, &View<'_, T, S>, &ViewMut<'_, T, S>, &TensorRef<T, S>);
        binary!(@assign $op $method $op_assign $method_assign: TensorRef<T, S>, Tensor<T, S>, ViewMut<'_, T, S>);

        impl<T: ops::$op<Output = T>, S: Shape + Broadcast<R::Shape>, R: Operand<T> + CombinesWith<T>> ops::$op<R> for Tensor<T, S>
        where
            T: 'static,
        {
            type Output = Self;

            #[inline]
            #[track_caller]
            fn $method(mut self, right: R) -> Self {
                R::combine_in_place(stringify!($method), &mut self, right.operand(), arithmetic::$method);
                self
            }
        }
    )*};
    (@borrowed $op:ident $method:ident: $($left:ty),*) => {$(
        impl<T: ops::$op<Output = T>, S: Shape + Broadcast<R::Shape>, R: Operand<T> + CombinesWith<T>> ops::$op<R> for $left
        where
            T: 'static,
        {
            type Output = Tensor<T, S>;

            #[inline]
            #[track_caller]
            fn $method(self, right: R) -> Tensor<T, S> {
                R::combine(stringify!($method), &self, right, arithmetic::$method)
            }
        }
    )*};
    (@assign $op:ident $method:ident $op_assign:ident $method_assign:ident: $($left:ty),*) => {$(
        impl<T: ops::$op<Output = T>, S: Shape + Broadcast<R::Shape>, R: Operand<T> + CombinesWith<T>> ops::$op_assign<R> for $left
        where
            T: 'static,
        {
            #[inline]
            #[track_caller]
            fn $method_assign(&mut self, right: R) {
                R::combine_in_place(stringify!($method_assign), self, right.operand(), arithmetic::$method);
            }
        }
    )*};
}

/// Calls a macro with the traits and the methods of each operator that has two sides.
macro_rules! binary_operators {
    ($declare:ident) => {
        $declare! {
            Add add AddAssign add_assign,
            Sub sub SubAssign sub_assign,
            Mul mul MulAssign mul_assign,
            Div div DivAssign div_assign,
            Rem rem RemAssign rem_assign,
            BitAnd bitand BitAndAssign bitand_assign,
            BitOr bitor BitOrAssign bitor_assign,
            BitXor bitxor BitXorAssign bitxor_assign,
            Shl shl ShlAssign shl_assign,
            Shr shr ShrAssign shr_assign,
        }
    };
}
#[cfg(feature = "rayon")]
pub(in crate::tensor) use binary_operators;
binary_operators!(binary);

macro_rules! unary {
    ($op:ident $method:ident: $($borrowed:ty),*) => {
        impl<T: Element + ops::$op<Output = T>, S: Shape> ops::$op for Tensor<T, S> {
            type Output = Self;

            fn $method(mut self) -> Self {
                replace_each(&mut self, Sequence::Any, T::$method);
                self
            }
        }

        $(impl<T: Element + ops::$op<Output = T>, S: Shape> ops::$op for $borrowed {
            type Output = Tensor<T, S>;

            #[track_caller]
            fn $method(self) -> Tensor<T, S> {
                mapped(stringify!($method), &self, T::$method)
            }
        })*
    };
}
unary!(Neg neg: View<'_, T, S>, &Tensor<T, S>, &View<'_, T, S>, &ViewMut<'_, T, S>, &TensorRef<T, S>);
unary!(Not not: View<'_, T, S>, &Tensor<T, S>, &View<'_, T, S>, &ViewMut<'_, T, S>, &TensorRef<T, S>);

/// A tensor or a view on the right of a scalar. There are hundreds of those impls, so their bodies
/// are a single call to this, which keeps them quick to compile.
trait AfterScalar<T, S: Shape> {
    #[track_caller]
    fn after(self, op: &'static str, left: T, f: impl Fn(T, T) -> T) -> Tensor<T, S>;
}

impl<T: Element, S: Shape> AfterScalar<T, S> for Tensor<T, S> {
    fn after(mut self, _: &'static str, left: T, f: impl Fn(T, T) -> T) -> Self {
        replace_each(&mut self, Sequence::Any, move |x| f(left, x));
        self
    }
}

impl<T: Element, S: Shape> AfterScalar<T, S> for View<'_, T, S> {
    fn after(self, op: &'static str, left: T, f: impl Fn(T, T) -> T) -> Tensor<T, S> {
        mapped(op, &self, move |x| f(left, x))
    }
}

impl<T: Element, S: Shape, R: AsView<Elem = T, Shape = S> + ?Sized> AfterScalar<T, S> for &R {
    fn after(self, op: &'static str, left: T, f: impl Fn(T, T) -> T) -> Tensor<T, S> {
        self.as_view().after(op, left, f)
    }
}

// The orphan rule allows a scalar on the left only type by type.
macro_rules! scalar_first {
    ($ops:tt for $($scalar:ty),*) => {$(
        scalar_first!(@each $scalar, $ops);
    )*};
    (@each $scalar:ty, [$($op:ident $method:ident),*]) => {$(
        scalar_first!(@kinds $scalar, $op $method:
            Tensor<$scalar, S>, View<'_, $scalar, S>, &Tensor<$scalar, S>,
            &View<'_, $scalar, S>, &ViewMut<'_, $scalar, S>, &TensorRef<$scalar, S>);
    )*};
    (@kinds $scalar:ty, $op:ident $method:ident: $($right:ty),*) => {$(
        impl<S: Shape> ops::$op<$right> for $scalar {
            type Output = Tensor<$scalar, S>;

            #[track_caller]
            fn $method(self, right: $right) -> Tensor<$scalar, S> {
                <$right as AfterScalar<$scalar, S>>::after(right, stringify!($method), self, arithmetic::$method)
            }
        }
    )*};
}
scalar_first!([Add add, Sub sub, Mul mul, Div div, Rem rem]
    for u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f32, f64);
scalar_first!([BitAnd bitand, BitOr bitor, BitXor bitxor]
    for u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, bool);
scalar_first!([Shl shl, Shr shr] for u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
#[cfg(feature = "half")]
scalar_first!([Add add, Sub sub, Mul mul, Div div, Rem rem] for half::f16, half::bf16);
#[cfg(feature = "complex")]
scalar_first!([Add add, Sub sub, Mul mul, Div div] for num_complex::Complex32, num_complex::Complex64);
