//! The accuracy that `Math` states, measured against the `f64` functions of `std`.

use half::{bf16, f16};
use rankwise::{Float, prelude::*};

/// Floats of every sign and exponent.
fn everywhere() -> Tensor1<f32> {
    let special = [
        0.0,
        -0.0,
        f32::INFINITY,
        f32::NEG_INFINITY,
        1.0,
        88.72,
        -103.9,
    ];
    let bits = (0..=u32::MAX).step_by(20_011).map(f32::from_bits);
    Tensor::from(Vec::from_iter(bits.chain(special))).into_shape()
}

#[track_caller]
fn assert_within_units(
    units: f32,
    found: impl Fn(&Tensor1<f32>) -> Tensor1<f32>,
    exact: fn(f64) -> f64,
) {
    let x = everywhere();
    for (&x, &found) in x.iter().zip(&found(&x)) {
        let expected = exact(x.into()) as f32;
        let unit = expected.abs().next_up() - expected.abs();
        let is_same = found == expected || (found.is_nan() && expected.is_nan());
        assert!(
            is_same || (found - expected).abs() <= units * unit,
            "{found:e} for {expected:e} at {x:e}"
        );
    }
}

#[test]
fn exp_ln_and_tanh_are_as_accurate_as_stated() {
    assert_within_units(2.0, |x| x.exp(), f64::exp);
    assert_within_units(2.0, |x| x.ln(), f64::ln);
    assert_within_units(4.0, |x| x.tanh(), f64::tanh);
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
    assert_within_units(12.0, |x| x.erf(), erf_by_series);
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
    let logs = x.log_softmax(1).to_vec();
    assert!(logs[..6].iter().all(|x| x.is_nan()), "{logs:?}");
    assert_eq!(logs[6..], [masked, 0.0]);
}
