//! Functions of `f32` that are built on rten-vecmath, each in place on a slice.

use core::f32::consts::FRAC_2_SQRT_PI;
use rten_simd::ops::{BitOps, FloatOps, NumOps};
use rten_simd::{Isa, SimdUnaryOp};
use rten_vecmath::{Exp, Ln};

macro_rules! on_slices {
    ($($name:ident = $function:expr;)*) => {$(
        pub fn $name(xs: &mut [f32]) {
            $function.map_mut(xs);
        }
    )*};
}
on_slices! {
    exp = Exp {};
    ln = Ln {};
    tanh = Tanh;
    erf = Erf;
    sigmoid = Sigmoid;
    gelu = Gelu;
}

/// The hyperbolic tangent. rten-vecmath's gives a zero the wrong sign.
struct Tanh;

impl SimdUnaryOp<f32> for Tanh {
    #[inline(always)]
    fn eval<I: Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        let ops = isa.f32();
        ops.select(x, rten_vecmath::Tanh::apply(isa, x), ops.eq(x, ops.zero()))
    }
}

/// The error function. rten-vecmath's has few correct digits where it is small.
struct Erf;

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

/// The logistic function. rten-vecmath's overflows, and gives 0 for results that are subnormal.
struct Sigmoid;

impl SimdUnaryOp<f32> for Sigmoid {
    #[inline(always)]
    fn eval<I: Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        let ops = isa.f32();
        let small = Exp::apply(isa, ops.neg(ops.abs(x)));
        let above = ops.select(ops.one(), small, ops.gt(x, ops.zero()));
        ops.div(above, ops.add(ops.one(), small))
    }
}

/// `x` times the normal distribution function. rten-vecmath's adds 1 to `erf`, which cancels every
/// digit in the negative tail. This computes the tail itself.
struct Gelu;

impl SimdUnaryOp<f32> for Gelu {
    #[inline(always)]
    fn eval<I: Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        /// Past this the tail is too small for an `f32`.
        const FARTHEST: f32 = 14.6;
        /// The tail beyond `a` is `exp(-a² / 2)` times a polynomial in `t = 1 / (1 + a / 4)`. These
        /// are its coefficients from `t` to `t⁹`. They are a minimax fit of the relative error up
        /// to `FARTHEST`, which is below 1e-7.
        const TAIL: [f32; 9] = [
            0.09979197,
            0.09860767,
            0.10311767,
            0.03532542,
            0.19624855,
            -0.19794948,
            0.28937742,
            -0.14958733,
            0.025068112,
        ];
        let ops = isa.f32();
        let a = ops.min(ops.abs(x), ops.splat(FARTHEST));
        let t = ops.reciprocal(ops.mul_add(a, ops.splat(0.25), ops.one()));
        let mut sum = ops.splat(TAIL[8]);
        for &coefficient in TAIL[..8].iter().rev() {
            sum = ops.mul_add(sum, t, ops.splat(coefficient));
        }
        let factor = ops.mul(sum, ops.mul(a, t));

        // The exponential would magnify the rounding of the square, so find what that lost. The
        // square of the upper 12 bits is exact, even where a multiply-add is not fused.
        let square = ops.mul(a, a);
        let upper = ops.and(a, ops.splat(f32::from_bits(u32::MAX << 12)));
        let lost = ops.sub(ops.mul(upper, upper), square);
        let lost = ops.mul_add(ops.sub(a, upper), ops.add(a, upper), lost);
        let minus_half = ops.splat(-0.5);
        let factor = ops.mul_add(ops.mul(lost, minus_half), factor, factor);
        let tail = ops.mul(factor, Exp::apply(isa, ops.mul(square, minus_half)));

        ops.select(ops.neg(tail), ops.sub(x, tail), ops.lt(x, ops.zero()))
    }
}
