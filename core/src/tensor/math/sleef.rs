//! The functions that take one element at a time, each in place on a slice.

use core::f64::consts::FRAC_1_SQRT_2;

macro_rules! on_slices {
    ($($name:ident: $float:ty = $of_one:path;)*) => {$(
        pub fn $name(xs: &mut [$float]) {
            xs.iter_mut().for_each(|x| *x = $of_one(*x));
        }
    )*};
}
on_slices! {
    narrow_sin: f32 = f32::sin;
    narrow_cos: f32 = f32::cos;
    sin: f64 = f64::sin;
    cos: f64 = f64::cos;
    exp: f64 = f64::exp;
    ln: f64 = f64::ln;
    tanh: f64 = f64::tanh;
    erf: f64 = libm::erf;
    sigmoid: f64 = sigmoid_of_one;
    gelu: f64 = gelu_of_one;
}

fn sigmoid_of_one(x: f64) -> f64 {
    let small = (-x.abs()).exp();
    (if x > 0.0 { 1.0 } else { small }) / (1.0 + small)
}

/// What rounding took from [`FRAC_1_SQRT_2`].
const REST_OF_ROOT: f64 = -4.833646656726457e-17;

/// Past this the normal distribution's tail is too small for an `f64`.
const FARTHEST: f64 = 40.0;

/// `x / 2 * erfc(z)` for `z = -x / √2`. In the negative tail `erfc` magnifies the rounding of `z` by
/// `2z`, so that is made good afterwards.
fn gelu_of_one(x: f64) -> f64 {
    let a = x.abs().min(FARTHEST);
    let z = a * FRAC_1_SQRT_2;
    let lost = a.mul_add(FRAC_1_SQRT_2, -z) + a * REST_OF_ROOT;
    let tail = a * (0.5 - z * lost) * libm::erfc(z);
    if x < 0.0 { -tail } else { x - tail }
}
