//! Sorts, quantiles and `unique`, on each size of key and at the ends of each type.

use half::{bf16, f16};
use rankwise::{Scalar, prelude::*};
use std::cmp::Ordering;

/// Rows that span several blocks. They have ties, both zeros, NaNs of both signs, and numbers that
/// differ only in their last bits.
fn awkward<T: Scalar>() -> Tensor2<T> {
    let (nan, far) = (f64::NAN, f64::INFINITY);
    let values = [
        0.0,
        -0.0,
        nan,
        -nan,
        far,
        -far,
        1e-7,
        -3.0,
        1.0,
        1.0 + f64::EPSILON,
        77.0,
    ];
    let pick = |[i, j]: [usize; 2]| values[(i * j * j + 5 * j + i) % 13 % 11];
    // Every other row has nothing that is equal and yet different.
    let value = |index @ [i, j]: [usize; 2]| {
        if i % 2 == 0 {
            pick(index)
        } else {
            (j * 37 % 41) as f64 - 9.0
        }
    };
    Tensor2::from_fn([24, 51], value).cast()
}

fn nan_last<T: Scalar>(a: &T, b: &T) -> Ordering {
    let is_nan = |x: &T| x.partial_cmp(x).is_none();
    a.partial_cmp(b)
        .unwrap_or_else(|| is_nan(a).cmp(&is_nan(b)))
}

fn check<T: Scalar>() {
    let x = awkward::<T>();
    let (sorted, orders, medians) = (x.sort(1), x.argsort(1), x.median_axis(1));
    for (i, row) in x.as_slice().chunks(51).enumerate() {
        let mut order = Vec::from_iter(0..row.len());
        order.sort_by(|&a, &b| nan_last(&row[a], &row[b]));
        assert_eq!(orders.as_slice()[i * 51..][..51], order);
        let expected = Vec::from_iter(order.iter().map(|&j| row[j]));
        let bytes = bytemuck::cast_slice::<T, u8>;
        assert_eq!(bytes(&sorted.as_slice()[i * 51..][..51]), bytes(&expected));
        let [middle, last] = [25, 50].map(|j| expected[j].cast_to::<f64>());
        let median = medians.as_slice()[i].cast_to::<f64>();
        assert!(if last.is_nan() {
            median.is_nan()
        } else {
            median == middle
        });
    }
    let mut all = x.to_vec();
    all.sort_by(nan_last);
    let equals = Vec::from_iter(all.chunk_by(|a, b| nan_last(a, b).is_eq()));
    let (values, counts) = x.unique();
    assert_eq!(
        counts.into_vec(),
        Vec::from_iter(equals.iter().map(|run| run.len()))
    );
    assert!(
        (values.into_vec().iter().zip(equals)).all(|(value, run)| nan_last(value, &run[0]).is_eq())
    );
}

#[test]
fn each_type_orders_as_the_standard_stable_sort_does() {
    check::<bool>();
    check::<i8>();
    check::<f16>();
    check::<bf16>();
    check::<u32>();
    check::<f32>();
    check::<i64>();
    check::<f64>();
}

#[test]
fn a_quantile_between_huge_numbers_does_not_overflow() {
    assert_eq!(
        Tensor::from([f64::MAX, f64::MAX / 2.0]).median(),
        f64::MAX * 0.75
    );
    assert_eq!(Tensor::from([f64::MIN, f64::MAX]).quantile(0.5), 0.0);
    assert_eq!(Tensor::from([u8::MAX, 254]).median(), 254.5);
}

#[test]
fn a_quantile_outside_its_range_is_refused() {
    let x = Tensor::from([1, 2]);
    let message = x.try_quantile(50.0).unwrap_err().to_string();
    assert_eq!(message, "quantile: the quantile 50 is not from 0 to 1");
    assert!(x.try_quantile(f64::NAN).is_err() && x.try_quantile_axis(0, -0.1).is_err());
    assert!(x.try_median_axis(1).is_err());
}

#[test]
fn a_view_too_large_to_copy_is_refused() {
    let one = Tensor::from([1_u8]);
    let huge = one.broadcast([2, usize::MAX / 8]);
    assert!(huge.try_median().is_err() && huge.try_median_axis(1).is_err());
    assert!(huge.try_unique().is_err());
}

#[test]
fn results_keep_static_extents_and_symbols() {
    rankwise::axis_names!(N);
    let x: Tensor<u8, shape![dyn N, 3]> = Tensor2::zeros([2, 3]).into_shape();
    let medians: Tensor<f64, shape![dyn N, 1]> = x.median_axis(Keep(Axis::<1>));
    let quantiles: Tensor<f64, shape![3]> = x.quantile_axis(Axis::<0>, 0.1);
    let spreads: Tensor<f64, shape![dyn N]> = x.std_axis(Axis::<1>, 0);
    let products: Tensor<u64, shape![dyn N, 3]> = x.cumprod(0);
    assert_eq!(
        [
            medians.len(),
            quantiles.len(),
            spreads.len(),
            products.len()
        ],
        [2, 3, 2, 6]
    );
}
