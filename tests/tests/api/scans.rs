//! `cumsum` and `cumprod`, beyond the cases that are recorded from NumPy.

use num_complex::Complex32;
use rankwise::prelude::*;

#[test]
fn lanes_carry_on_across_the_runs_of_a_strided_view() {
    let x = Tensor3::from_fn([3, 90, 70], |[i, j, k]| {
        ((i + 3 * j + 7 * k) % 11) as i16 - 5
    });
    for view in [x.view(), x.transpose(), x.slice(t![.., ::-1, 1:])] {
        for axis in 0..3 {
            let sums = view.cumsum(axis);
            for (lane, sums) in view.lanes(axis).zip(sums.lanes(axis)) {
                let mut sum = 0;
                for (&x, &found) in lane.iter().zip(sums) {
                    sum += i64::from(x);
                    assert_eq!(found, sum);
                }
            }
        }
    }
}

#[test]
fn a_running_sum_keeps_its_rounding_errors() {
    let x = Tensor::from([[1e16; 2], [1.0; 2], [1.0; 2], [-1e16; 2]]);
    assert_eq!(x.cumsum(0).slice(t![-1]).to_vec(), [2.0; 2]);
    assert_eq!(x.transpose().cumsum(1).slice(t![:, -1]).to_vec(), [2.0; 2]);
}

#[test]
fn an_integer_result_that_does_not_fit_is_an_error() {
    assert_eq!(
        Tensor::from([1_i64 << 62, -2, -1, 0])
            .try_cumprod(0)
            .unwrap_err()
            .to_string(),
        "cumprod: the product of -9223372036854775808 and -1 does not fit `i64`"
    );
    assert_eq!(
        Tensor::from([[u64::MAX, 0], [1, 1]])
            .try_cumsum(0)
            .unwrap_err()
            .to_string(),
        "cumsum: the sum 18446744073709551616 does not fit `u64`"
    );
    assert_eq!(Tensor::from([1_u64 << 62, 3]).cumprod(0)[[1]], 3 << 62);
}

#[test]
fn complex_numbers_multiply_along_each_axis() {
    let z = Complex32::new;
    let x = Tensor::from([[z(0.0, 1.0), z(1.0, 1.0)], [z(2.0, 0.0), z(1.0, -3.0)]]);
    assert_eq!(
        x.cumprod(0).slice(t![1]).to_vec(),
        [z(0.0, 2.0), z(4.0, -2.0)]
    );
    assert_eq!(
        x.cumprod(1).slice(t![:, 1]).to_vec(),
        [z(-1.0, 1.0), z(2.0, -6.0)]
    );
    let far = Tensor::from([z(f32::INFINITY, 0.0)]);
    assert_eq!(far.cumprod(0), far);
}
