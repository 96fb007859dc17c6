//! `*` and `/` between a complex tensor and a real number.
//!
//! They scale each part alone. Making the number complex first would take three times the work,
//! turn an infinite part into NaN, and overflow in a division by a large number.
//!
//! `+` and `-` take no real number. If they did, `Tensor::zeros(shape) + 1.0_f32` could be either
//! real or complex, and would stop compiling wherever this feature is on.

use super::map::replace_each;
use super::operators::mapped;
use crate::kernel::zip::Sequence;
#[cfg(feature = "rayon")]
use crate::tensor::Par;
use crate::{Shape, Tensor, TensorRef, View, ViewMut};
use core::ops::{Div, DivAssign, Mul, MulAssign};
use num_complex::Complex;

macro_rules! scaling {
    ($($real:ty)*) => {$(
        scaling!(@operator $real, Mul mul MulAssign mul_assign);
        scaling!(@operator $real, Div div DivAssign div_assign);
    )*};
    (@operator $real:ty, $op:ident $method:ident $op_assign:ident $method_assign:ident) => {
        scaling!(@borrowed $real, $op $method:
            View<'_, Complex<$real>, S>, &Tensor<Complex<$real>, S>, &View<'_, Complex<$real>, S>,
            &ViewMut<'_, Complex<$real>, S>, &TensorRef<Complex<$real>, S>);
        scaling!(@assign $real, $method $op_assign $method_assign:
            TensorRef<Complex<$real>, S>, Tensor<Complex<$real>, S>, ViewMut<'_, Complex<$real>, S>);

        impl<S: Shape> $op<$real> for Tensor<Complex<$real>, S> {
            type Output = Self;

            #[inline]
            fn $method(mut self, right: $real) -> Self {
                self.$method_assign(right);
                self
            }
        }

        impl<S: Shape> $op<Tensor<Complex<$real>, S>> for $real {
            type Output = Tensor<Complex<$real>, S>;

            #[inline]
            fn $method(self, mut right: Tensor<Complex<$real>, S>) -> Self::Output {
                replace_each(&mut right, Sequence::Any, move |z| self.$method(z));
                right
            }
        }

        #[cfg(feature = "rayon")]
        impl<S: Shape> $op<$real> for Par<&TensorRef<Complex<$real>, S>> {
            type Output = Tensor<Complex<$real>, S>;

            #[track_caller]
            fn $method(self, right: $real) -> Self::Output {
                self.map(move |z| z.$method(right))
            }
        }

        #[cfg(feature = "rayon")]
        impl<S: Shape> $op_assign<$real> for Par<&mut TensorRef<Complex<$real>, S>> {
            fn $method_assign(&mut self, right: $real) {
                self.par_mut().map_in_place(move |z| z.$method(right));
            }
        }
    };
    (@borrowed $real:ty, $op:ident $method:ident: $($kind:ty),*) => {$(
        impl<S: Shape> $op<$real> for $kind {
            type Output = Tensor<Complex<$real>, S>;

            #[inline]
            #[track_caller]
            fn $method(self, right: $real) -> Self::Output {
                mapped(stringify!($method), &self, move |z| z.$method(right))
            }
        }

        impl<S: Shape> $op<$kind> for $real {
            type Output = Tensor<Complex<$real>, S>;

            #[inline]
            #[track_caller]
            fn $method(self, right: $kind) -> Self::Output {
                mapped(stringify!($method), &right, move |z| self.$method(z))
            }
        }
    )*};
    (@assign $real:ty, $method:ident $op_assign:ident $method_assign:ident: $($kind:ty),*) => {$(
        impl<S: Shape> $op_assign<$real> for $kind {
            #[inline]
            fn $method_assign(&mut self, right: $real) {
                replace_each(self, Sequence::Any, move |z| z.$method(right));
            }
        }
    )*};
}
scaling!(f32 f64);
