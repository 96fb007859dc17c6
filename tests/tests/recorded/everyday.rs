//! The operations along an axis, held to NumPy's answers on three layouts.

use crate::recorded;
use rankwise::{Number, Scalar, prelude::*};
use serde_json::Value;

/// JSON has no number for NaN or infinity, so those are recorded as text.
fn tensor(listed: &Value) -> Tensor<f64, DynRank> {
    let list = |key: &str| listed[key].as_array().unwrap().iter();
    let number = |x: &Value| x.as_f64().or_else(|| x.as_str()?.parse().ok()).unwrap();
    let extents = Vec::from_iter(list("shape").map(|extent| number(extent) as usize));
    Tensor::from_vec(list("data").map(number).collect(), &extents).unwrap()
}

#[track_caller]
fn check<T: Scalar, S: Shape>(case: &Value, name: &str, found: &TensorRef<T, S>) {
    let expected = tensor(&case[name]);
    let about = format!("{name} of {} along axis {}", case["x"], case["axis"]);
    assert_eq!(found.extents(), expected.extents(), "{about}");
    for (found, &expected) in found.iter().zip(&expected) {
        let found = found.cast_to::<f64>();
        let is_close = (found - expected).abs() <= 2e-6 * expected.abs().max(0.1);
        let agrees = match expected {
            _ if expected.is_nan() => found.is_nan(),
            _ if expected.is_infinite() => found == expected,
            _ => is_close,
        };
        assert!(agrees, "{about}: {found} for {expected}");
    }
}

fn check_any_type<T: Number>(case: &Value, x: View<T, DynRank>, axis: usize) {
    check_statistics(case, x, axis);
    check(case, "var", &x.var_axis(axis, 0));
    check(case, "sample var", &x.var_axis(axis, 1));
    check(case, "any", &x.any_axis(axis));
    check(case, "all", &x.all_axis(axis));
    check(case, "cumsum", &x.cumsum(axis));
    check(case, "sort", &x.sort(axis));
    check(case, "argsort", &x.argsort(axis));
    check(case, "sort", &x.gather_along(axis, &x.argsort(axis)));
    check(case, "nonzero", &x.nonzero());
    let (values, positions) = x.top_k(axis, x.extents()[axis].div_ceil(3));
    check(case, "top values", &values);
    check(case, "top positions", &positions);

    // NumPy multiplied floats, so its product shows where one of integers must be refused.
    let overflows = |product: &f64| case["dtype"] == "uint8" && *product >= 2_f64.powi(64);
    match x.try_product_axis(axis) {
        Ok(products) => check(case, "product", &products),
        Err(error) => assert!(tensor(&case["product"]).iter().any(overflows), "{error}"),
    }
    let expected = tensor(&case["whole"])[[1]];
    let product = x.try_product().map(|product| product.cast_to());
    assert_eq!(product.is_err(), overflows(&expected));
    let [any, all] = [x.any(), x.all()].map(f64::from);
    let whole = [x.var(0).cast_to(), product.unwrap_or(expected), any, all];
    check(case, "whole", &Tensor::from(whole));
}

fn check_statistics<T: Number>(case: &Value, x: View<T, DynRank>, axis: usize) {
    const QUANTILES: [f64; 5] = [0.0, 0.3, 0.5, 0.95, 1.0];
    check(case, "std", &x.std_axis(axis, 1));
    check(case, "median", &x.median_axis(axis));
    let quantiles = QUANTILES.map(|q| x.quantile_axis(axis, q));
    check(case, "quantiles", &stack(0, &quantiles[..]));
    let whole = [x.std(0), x.median()]
        .into_iter()
        .chain(QUANTILES.map(|q| x.quantile(q)));
    check(
        case,
        "whole statistics",
        &Tensor::from(Vec::from_iter(whole)),
    );
    let (values, counts) = x.unique();
    check(
        case,
        "unique",
        &stack(0, [values.cast::<f64>(), counts.cast()]),
    );
    match x.try_cumprod(axis) {
        Ok(products) => check(case, "cumprod", &products),
        Err(error) => assert!(tensor(&case["cumprod"]).max() >= 2_f64.powi(64), "{error}"),
    }
    check(case, "maximum", &x.maximum(x.flip(axis)));
    check(case, "minimum", &x.minimum(x.flip(axis)));
    check(case, "clamp", &x.abs().clamp(1.cast_to(), 2.cast_to()));
}

/// Calls `check` on the case's input in row-major order, in column-major order, and backwards with
/// gaps.
fn on_each_layout<T: Scalar>(case: &Value, check: impl Fn(View<T, DynRank>, usize)) {
    let x = tensor(&case["x"]).cast::<T>();
    let axis = case["axis"].as_u64().unwrap() as usize;
    check(x.view(), axis);
    check(x.transpose().to_tensor().transpose(), axis);
    let last = x.rank() - 1;
    let mut extents = x.extents().to_vec();
    extents[last] *= 2;
    let mut spread = Tensor::<T, DynRank>::zeros(&extents);
    spread.slice_mut(t![..., ::-2]).assign(&x);
    check(spread.slice(t![..., ::-2]), axis);
}

#[test]
fn each_operation_agrees_with_numpy() {
    let text = std::fs::read_to_string(recorded("everyday.jsonl")).unwrap();
    assert!(text.lines().count() > 0);
    for line in text.lines() {
        let case: &Value = &serde_json::from_str(line).unwrap();
        match case["dtype"].as_str().unwrap() {
            "uint8" => on_each_layout::<u8>(case, |x, axis| check_any_type(case, x, axis)),
            "int32" => on_each_layout::<i32>(case, |x, axis| check_any_type(case, x, axis)),
            _ => on_each_layout::<f32>(case, |x, axis| {
                check_any_type(case, x, axis);
                check(
                    case,
                    "sin, cos, sqrt",
                    &stack(0, [x.sin(), x.cos(), x.sqrt()]),
                );
                check(case, "softmax", &x.softmax(axis));
                check(case, "log_softmax", &x.log_softmax(axis));
                check(case, "softmax", &x.cast::<f64>().softmax(axis));
                check(case, "log_softmax", &x.cast::<f64>().log_softmax(axis));
            }),
        }
    }
}
