//! The accuracy that the elementary functions state, measured against the `f64` functions of `std`.

use half::{bf16, f16};
use rankwise::{Float, prelude::*};
use rankwise_tests::on_each_path;
use std::f64::consts::{FRAC_1_SQRT_2, PI};

/// Floats of every sign and exponent, many of a moderate size, and those near an edge.
fn everywhere<T: Float>() -> Tensor1<T> {
    let limits = [0.0, f64::INFINITY, 88.72, 103.9, 709.782_712, 745.1];
    let edges = limits
        .into_iter()
        .chain((1..9).map(|n| f64::from(n * n) * PI / 2.0));
    let bits = (0..=u32::MAX)
        .step_by(400_009)
        .map(|bits| match size_of::<T>() {
            8 => f64::from_bits(u64::from(bits) * 0x1_0000_0001),
            _ => f32::from_bits(bits).into(),
        });
    let moderate = (0..4000).map(|i| (f64::from(i) / 633.0).powi(2));
    let all = edges.chain(moderate).flat_map(|x| [x, -x]).chain(bits);
    Tensor::from(Vec::from_iter(all.map(T::cast))).into_shape()
}

/// `exact` has an error of its own, which counts against `f64`.
#[track_caller]
fn assert_within_units<T: Float>(
    units: f64,
    found: fn(&Tensor1<T>) -> Tensor1<T>,
    exact: fn(f64) -> f64,
) {
    let x = everywhere::<T>();
    let expected = x.map(|x| T::cast(exact(x.cast_to())));
    on_each_path(|| {
        for ((&x, &found), &expected) in x.iter().zip(&found(&x)).zip(&expected) {
            let (_, exponent, _) = expected.abs().max(T::min_positive_value()).integer_decode();
            let error = (found - expected).abs().cast_to::<f64>() / f64::from(exponent).exp2();
            let is_same = found == expected || (found.is_nan() && expected.is_nan());
            assert!(
                is_same || error <= units,
                "{found:?} for {expected:?} at {x:?}"
            );
        }
    });
}

fn logistic(x: f64) -> f64 {
    if x < -40.0 {
        x.exp()
    } else {
        1.0 / (1.0 + (-x).exp())
    }
}

#[test]
fn each_function_is_as_accurate_as_stated() {
    fn check<T: Float>(ln_units: f64) {
        assert_within_units::<T>(0.0, |x| x.sqrt(), f64::sqrt);
        assert_within_units::<T>(2.0, |x| x.exp(), f64::exp);
        assert_within_units::<T>(ln_units, |x| x.ln(), f64::ln);
        assert_within_units::<T>(4.0, |x| x.sin(), f64::sin);
        assert_within_units::<T>(4.0, |x| x.cos(), f64::cos);
        assert_within_units::<T>(4.0, |x| x.tanh(), f64::tanh);
        assert_within_units::<T>(4.0, |x| x.sigmoid(), logistic);
    }
    check::<f32>(2.0);
    check::<f64>(4.0);
}

#[test]
fn a_result_does_not_depend_on_its_neighbours() {
    fn check<T: Float>() {
        let x = Tensor2::from_fn([37, 3], |[i, j]| T::cast(i as f64 * [0.37, 1e3, 1e17][j]));
        let by_columns = x.transpose().to_tensor();
        assert_eq!(x.sin().transpose(), by_columns.sin());
        assert_eq!(x.cos().transpose(), by_columns.cos());
        assert_eq!(x.erf().transpose(), by_columns.erf());
        assert_eq!(x.gelu().transpose(), by_columns.gelu());
    }
    check::<f32>();
    check::<f64>();
}

/// Past 1, the normal distribution's tail comes from Laplace's continued fraction.
fn gelu_by_fraction(x: f64) -> f64 {
    let a = x.abs().min(40.0);
    if a < 1.0 {
        return x / 2.0 * (1.0 + Float::erf(x * FRAC_1_SQRT_2));
    }
    let terms = 20 + (500.0 / (a * a)) as u32;
    let fraction = (1..terms).rev().fold(a, |rest, n| a + f64::from(n) / rest);
    let lost = a.mul_add(a, -(a * a));
    let tail = a / fraction / (2.0 * PI).sqrt() * (1.0 - lost / 2.0) * (-(a * a) / 2.0).exp();
    if x < 0.0 { -tail } else { x - tail }
}

#[test]
fn gelu_is_accurate_in_the_negative_tail_too() {
    assert_within_units::<f32>(10.0, |x| x.gelu(), gelu_by_fraction);
    fn stated(y: f64) -> f64 {
        if y.abs() < 1e-305 { 0.0 } else { y }
    }
    assert_within_units(
        10.0,
        |x| x.gelu().map(stated),
        |x| stated(gelu_by_fraction(x)),
    );
}

#[test]
fn the_narrow_floats_round_the_result_of_f32() {
    fn check<T: Float>() {
        let x = Tensor::linspace(-9.0, 9.0, 3001).cast::<T>();
        let wide = x.cast::<f32>();
        assert_eq!(x.gelu(), wide.gelu().cast());
        assert_eq!(x.slice(t![::-3]).sin(), wide.slice(t![::-3]).sin().cast());
        assert_eq!(x.abs().sqrt(), wide.map(|x| T::cast(x.abs().sqrt())));
    }
    check::<f16>();
    check::<bf16>();
}

/// The series `2 / √π * exp(-x²) * Σ 2ⁿ x²ⁿ⁺¹ / (2n + 1)!!`, whose terms have one sign.
fn erf_by_series(x: f64) -> f64 {
    let x = x.clamp(-6.0, 6.0);
    let terms = (1..200).scan(x, |term, n| {
        *term *= 2.0 * x * x / f64::from(2 * n + 1);
        Some(*term)
    });
    std::f64::consts::FRAC_2_SQRT_PI * (-x * x).exp() * (x + terms.sum::<f64>())
}

#[test]
fn erf_is_as_accurate_as_stated() {
    let x = Tensor1::from_fn([14_001], |[i]| (i as f32 - 7000.0) / 1000.0);
    let expected = x.map(|x| erf_by_series(x.into()));
    assert!((x.erf().cast::<f64>() - &expected).map(f64::abs).max() <= 7e-7);
    assert_within_units::<f32>(12.0, |x| x.erf(), erf_by_series);
    // The scalar function is that of libm.
    assert_within_units::<f64>(2.0, |x| x.erf(), Float::erf);
    assert!((x.cast::<f64>().erf() - &expected).map(f64::abs).max() <= 1e-14);
    let ends = Tensor::from([f32::NEG_INFINITY, f32::INFINITY, f32::NAN]).erf();
    assert!(
        ends.to_vec()[..2] == [-1.0, 1.0] && ends[[2]].is_nan(),
        "{ends}"
    );
}

#[test]
fn generic_code_calls_the_free_functions() {
    fn mixed<T: Float>(x: T) -> T {
        x.ln().exp().sqrt() + x.tanh() - x.erf() * T::cast(1.0)
    }
    let expected = 1.5 + 2.25_f64.tanh() - erf_by_series(2.25);
    assert!((mixed(2.25_f64) - expected).abs() < 1e-14);
    assert!((f64::from(mixed(2.25_f32)) - expected).abs() < 2e-6);
}

#[test]
fn a_zero_keeps_its_sign() {
    fn check<T: Float>() {
        let bits = |x: Tensor<T, shape![2]>| x.cast::<f64>().map(f64::to_bits).to_vec();
        let zeros = Tensor::from([0.0, -0.0]).cast::<T>();
        assert_eq!(bits(zeros.tanh()), [0, 1 << 63]);
        assert_eq!(bits(zeros.erf()), [0, 1 << 63]);
        assert_eq!(bits(zeros.sin()), [0, 1 << 63]);
        assert_eq!(bits(zeros.gelu()), [0, 1 << 63]);
        assert_eq!(bits(zeros.sqrt()), [0, 1 << 63]);
        assert_eq!(bits(zeros.abs()), [0, 0]);
        assert_eq!(bits(zeros.exp().ln()), [0, 0]);
    }
    check::<f16>();
    check::<bf16>();
    check::<f32>();
    check::<f64>();
}

/// The lane `[top, 0, 0, ..]`, whose exponentials are each too small to change a plain sum.
fn check_one_large_score<T: Float>(top: f64, len: usize, tolerance: f64) {
    let x = Tensor2::from_fn([len, 1], |[i, _]| if i == 0 { top } else { 0.0 }).cast::<T>();
    let log_sum = ((len - 1) as f64 * (-top).exp()).ln_1p();
    let (shares, logs) = (x.softmax(0).cast::<f64>(), x.log_softmax(0).cast::<f64>());
    assert!((shares.sum() - 1.0).abs() <= tolerance, "{len}");
    assert!(
        (shares[[0, 0]] - (-log_sum).exp()).abs() <= tolerance,
        "{len}"
    );
    assert!((logs[[0, 0]] + log_sum).abs() <= tolerance, "{len}");
}

#[test]
fn a_long_softmax_sums_to_one() {
    for len in [2, 12, 13, 100, 1000, 256_000] {
        check_one_large_score::<f32>(17.0, len, 1e-6);
        check_one_large_score::<f32>(16.6, len, 1e-6);
        check_one_large_score::<f64>(37.0, len, 1e-14);
    }
}

#[test]
fn a_log_softmax_is_nan_where_it_has_no_value() {
    let masked = f32::NEG_INFINITY;
    let x = Tensor::from([
        [masked, masked],
        [0.0, f32::NAN],
        [0.0, -masked],
        [masked, 5.0],
    ]);
    for logs in [x.log_softmax(1), x.cast::<f64>().log_softmax(1).cast()] {
        assert!(logs.as_slice()[..6].iter().all(|x| x.is_nan()), "{logs}");
        assert_eq!(logs.as_slice()[6..], [masked, 0.0]);
    }
}
