//! The functions of elem-simd-math, which is a port of SLEEF, each in place on a slice.
//!
//! Its kernels need a fused multiply-add, and emulating that is slower than taking one element at a
//! time. So we choose the instructions here, and use the scalar functions where there is none.

use crate::kernel::vector::Isa;
use core::f64::consts::FRAC_1_SQRT_2;
use core::ops::RangeInclusive;
use elem_simd_math::{f32x, f64x};
use fearless_simd::{Level, Simd, dispatch, prelude::*};

/// One function of the float `T`.
trait Function<T> {
    fn of_one(x: T) -> T;
    fn in_vectors<S: Simd>(simd: S, xs: &mut [T]);
}

fn apply<T: Copy, F: Function<T>>(xs: &mut [T]) {
    #[inline(always)]
    fn apply_with<T: Copy, F: Function<T>, S: Simd>(simd: S, xs: &mut [T]) {
        // Of the sets with vectors of 16 bytes, only NEON has a fused multiply-add.
        if const { S::f64s::LEN > 2 || cfg!(target_feature = "neon") }
            && Isa::current().vectors.is_some()
        {
            F::in_vectors(simd, xs);
        } else {
            xs.iter_mut().for_each(|x| *x = F::of_one(*x));
        }
    }
    dispatch!(Level::new(), simd => apply_with::<T, F, _>(simd, xs));
}

/// Declares functions by their forms for a vector and for one element. The second also serves the
/// arguments outside a range, if one is given.
macro_rules! on_slices {
    ($float:ty, $vector:ident: $($name:ident = $of_vector:path, $of_one:path $(, in $range:expr)?;)*) => {$(
        pub fn $name(xs: &mut [$float]) {
            struct This;
            impl Function<$float> for This {
                fn of_one(x: $float) -> $float {
                    $of_one(x)
                }

                #[inline(always)]
                fn in_vectors<S: Simd>(simd: S, xs: &mut [$float]) {
                    let (lanes, mut padded) = (S::$vector::LEN, [0.0; MOST_LANES]);
                    let (whole, rest) = xs.split_at_mut(xs.len() / lanes * lanes);
                    let last = &mut padded[..rest.len().next_multiple_of(lanes)];
                    last[..rest.len()].copy_from_slice(rest);
                    // One loop serves both parts, so that the large kernel is compiled once.
                    for part in core::hint::black_box(&mut [whole, last][..]) {
                        for chunk in part.chunks_exact_mut(lanes) {
                            let x = S::$vector::from_slice(simd, chunk);
                            $of_vector(simd, x).store_slice(chunk);
                            $(if (x.simd_lt(*$range.start()) | x.simd_gt(*$range.end())).any_true() {
                                redo_outside::<$float, Self>($range, x.to_array().as_ref(), chunk);
                            })?
                        }
                    }
                    rest.copy_from_slice(&padded[..rest.len()]);
                }
            }
            apply::<$float, This>(xs);
        }
    )*};
}

#[cold]
fn redo_outside<T: Copy + PartialOrd, F: Function<T>>(
    range: RangeInclusive<T>,
    xs: &[T],
    results: &mut [T],
) {
    for (result, x) in results.iter_mut().zip(xs) {
        if !range.contains(x) {
            *result = F::of_one(*x);
        }
    }
}

const MOST_LANES: usize = 16;

// The results of the plain sine and cosine depend on their neighbours in the vector, and so would
// change with the layout and with the number of threads. The deterministic ones for `f32` reduce
// an argument of 39,000 or more wrongly.
on_slices! { f32, f32s:
    narrow_sin = f32x::u35::sin_deterministic, f32::sin, in -38_999.0..=38_999.0;
    narrow_cos = f32x::u35::cos_deterministic, f32::cos, in -38_999.0..=38_999.0;
}
on_slices! { f64, f64s:
    sin = f64x::u35::sin_deterministic, f64::sin;
    cos = f64x::u35::cos_deterministic, f64::cos;
    // The kernel overflows a little too early.
    exp = f64x::u10::exp, f64::exp, in f64::NEG_INFINITY..=709.78;
    ln = f64x::u35::log, f64::ln;
    tanh = f64x::u35::tanh, f64::tanh;
    erf = f64x::u10::erf, libm::erf;
    sigmoid = f64x::activation::sigmoid, sigmoid_of_one;
    gelu = gelu_of_vector, gelu_of_one;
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

/// Like [`gelu_of_one`].
#[inline(always)]
fn gelu_of_vector<S: Simd>(simd: S, x: S::f64s) -> S::f64s {
    let a = x.abs().min(FARTHEST);
    let z = a * FRAC_1_SQRT_2;
    let lost = a.mul_add_precise(FRAC_1_SQRT_2, -z) + a * REST_OF_ROOT;
    let tail = a * (-(z * lost) + 0.5) * f64x::u15::erfc(simd, z);
    x.simd_lt(0.0).select(-tail, x - tail)
}
