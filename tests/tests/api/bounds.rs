//! `abs`, `clamp`, `maximum` and `minimum`.

use rankwise::{Float, prelude::*};

#[test]
fn a_nan_on_either_side_wins() {
    fn check<T: Float>() {
        let nan = f64::NAN;
        let x = Tensor::from([nan, 1.0, nan, -2.0, 3.0]).cast::<T>();
        let y = Tensor::from([1.0, nan, nan, 5.0, f64::NEG_INFINITY]).cast::<T>();
        let text = |x: Tensor<T, shape![5]>| format!("{:?}", x.cast::<f64>().to_vec());
        assert_eq!(text(x.maximum(&y)), "[NaN, NaN, NaN, 5.0, 3.0]");
        assert_eq!(text(x.minimum(&y)), "[NaN, NaN, NaN, -2.0, -inf]");
        assert_eq!(text(x.maximum(T::zero())), "[NaN, 1.0, NaN, 0.0, 3.0]");
        assert_eq!(text(x.minimum(T::nan())), "[NaN, NaN, NaN, NaN, NaN]");
        assert_eq!(
            text(y.clamp(T::zero(), T::cast(2))),
            "[1.0, NaN, NaN, 2.0, 0.0]"
        );
        assert_eq!(text(y.abs()), "[1.0, NaN, NaN, 5.0, inf]");
    }
    check::<half::f16>();
    check::<f32>();
    check::<f64>();
}

#[test]
fn integers_keep_every_digit() {
    let x = Tensor::from([i64::MIN + 1, -1, i64::MAX - 1]);
    assert_eq!(x.abs().to_vec(), [i64::MAX, 1, i64::MAX - 1]);
    assert_eq!(
        x.maximum(i64::MAX - 2).to_vec()[1..],
        [i64::MAX - 2, i64::MAX - 1]
    );
    assert_eq!(x.clamp(i64::MIN + 2, 0).to_vec(), [i64::MIN + 2, -1, 0]);
    assert_eq!(Tensor::from([0, u64::MAX]).abs().to_vec(), [0, u64::MAX]);
}

#[test]
fn bounds_in_the_wrong_order_are_refused() {
    let x = Tensor::from([1.0]);
    assert_eq!(
        x.try_clamp(2.0, 1.5).unwrap_err().to_string(),
        "clamp: the lower bound 2 is not at most the upper bound 1.5"
    );
    assert!(x.try_clamp(f64::NAN, 1.0).is_err() && x.try_clamp(0.0, f64::NAN).is_err());
    assert_eq!(x.clamp(2.0, 2.0).to_vec(), [2.0]);
}
