//! The odd functions of rten-vecmath, corrected near zero.

use core::f32::consts::FRAC_2_SQRT_PI;
use rten_simd::ops::{BitOps, FloatOps, NumOps};
use rten_simd::{Isa, SimdUnaryOp};

/// The hyperbolic tangent. rten-vecmath's gives a zero the wrong sign.
pub struct Tanh;

impl SimdUnaryOp<f32> for Tanh {
    #[inline(always)]
    fn eval<I: Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        let ops = isa.f32();
        ops.select(x, rten_vecmath::Tanh::apply(isa, x), ops.eq(x, ops.zero()))
    }
}

/// The error function. rten-vecmath's has few correct digits where it is small.
pub struct Erf;

impl SimdUnaryOp<f32> for Erf {
    #[inline(always)]
    fn eval<I: Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        /// The Taylor series is `2 / √π` times the sum of `x²ⁿ⁺¹` over these, from `n` = 5 down to
        /// 0. Below 0.5 the next term is too small to change an `f32`.
        const DIVISORS: [f32; 6] = [-1320.0, 216.0, -42.0, 10.0, -3.0, 1.0];
        let ops = isa.f32();
        let square = ops.mul(x, x);
        let mut series = ops.splat(FRAC_2_SQRT_PI / DIVISORS[0]);
        for divisor in &DIVISORS[1..] {
            series = ops.mul_add(series, square, ops.splat(FRAC_2_SQRT_PI / divisor));
        }
        let is_small = ops.lt(ops.abs(x), ops.splat(0.5));
        ops.select(
            ops.mul(series, x),
            rten_vecmath::Erf::apply(isa, x),
            is_small,
        )
    }
}
