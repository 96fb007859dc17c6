//! Complex numbers as elements.

use super::products::products;
use super::sums;
use crate::kernel::reduce::pairs::PartSum;
use crate::sealed::Sealed;
use crate::tensor::reduce::folded::Reduction;
use crate::tensor::reduce::summable::{Results, Summable};
use crate::{Arithmetic, Error, Float, Shape, TensorRef};
use num_complex::Complex;

impl<F: Float> Sealed for Complex<F> {}

impl<F: Float> Summable for Complex<F> {
    type Sum = Self;
    type Mean = Self;
    type Part = F;

    #[inline(always)]
    fn to_parts(self) -> [F; 2] {
        [self.re, self.im]
    }

    #[inline(always)]
    fn from_parts([re, im]: [F; 2]) -> Self {
        Self { re, im }
    }

    fn sum_of_all<S: Shape>(op: &'static str, tensor: &TensorRef<Self, S>) -> Result<Self, Error> {
        sums::of_all::<PartSum<false>, F, S>(op, tensor)
    }

    fn mean_of_all<S: Shape>(op: &'static str, tensor: &TensorRef<Self, S>) -> Result<Self, Error> {
        sums::of_all::<PartSum<true>, F, S>(op, tensor)
    }

    fn sums<S: Shape, O: Shape>(of: &Reduction<Self, S, O>) -> Results<Self, O> {
        sums::along::<PartSum<false>, F, S, O>(of)
    }

    fn means<S: Shape, O: Shape>(of: &Reduction<Self, S, O>) -> Results<Self, O> {
        sums::along::<PartSum<true>, F, S, O>(of)
    }

    fn products<S: Shape, O: Shape>(of: &Reduction<Self, S, O>) -> Results<Self, O> {
        products(of)
    }
}

macro_rules! arithmetic {
    ($($real:ty)*) => {$(
        // `Complex` is `repr(C)`, with the real part first.
        impl Arithmetic for Complex<$real> {
            type Real = $real;
            const IS_COMPLEX: bool = true;

            #[inline(always)]
            fn from_real(real: $real) -> Self {
                real.into()
            }
        }
    )*};
}
arithmetic!(f32 f64);
