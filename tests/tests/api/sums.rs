//! The accuracy of sums, in each layout and on any number of threads.

use rankwise::prelude::*;
use rankwise_tests::on_each_path;

/// NumPy's pairwise sum of a million tenths is off by two units in the last place, and a plain loop
/// by about a hundred thousand.
#[track_caller]
fn assert_close(found: f64, exact: f64) {
    assert!(
        (found - exact).abs() <= 2.0 * f64::EPSILON * exact,
        "{found} is not {exact}"
    );
}

#[test]
fn long_sums_of_f64_stay_accurate_in_each_layout() {
    const LEN: usize = 300_000;
    // The product is rounded once, so it is the correctly rounded sum.
    let sum_of = |count: usize| count as f64 * 0.1;
    let pixels = Tensor2::full([LEN, 3], 0.1_f64);
    assert_close(pixels.sum(), sum_of(3 * LEN));
    assert_close(pixels.mean(), 0.1);
    assert_close(pixels.transpose().sum(), sum_of(3 * LEN));
    assert_close(pixels.slice(t![::-1, 1]).sum(), sum_of(LEN));
    assert_close(pixels.slice(t![.., ..2]).sum(), sum_of(2 * LEN));
    assert_close(View::scalar(&0.1).broadcast([LEN]).sum(), sum_of(LEN));
    let wide = pixels.reshape([LEN / 20, 60]);
    for (sums, count) in [
        (pixels.sum_axis(0), LEN),
        (pixels.transpose().sum_axis(1), LEN),
        (wide.sum_axis(0), LEN / 20),
        (pixels.reshape([3, LEN]).sum_axis(1), LEN),
        (reduce!(pixels, "n c -> c", sum), LEN),
    ] {
        sums.iter()
            .for_each(|&sum| assert_close(sum, sum_of(count)));
    }
}

#[test]
fn infinities_survive_a_careful_sum() {
    let mut x = Tensor2::full([600, 40], 1.0_f64);
    x[[7, 3]] = f64::INFINITY;
    assert_eq!(
        (x.sum(), x.sum_axis(0)[[3]], x.sum_axis(0)[[4]]),
        (f64::INFINITY, f64::INFINITY, 600.0)
    );
    x[[500, 3]] = f64::NEG_INFINITY;
    assert!(x.sum().is_nan() && x.sum_axis(0)[[3]].is_nan());
    assert_eq!(Tensor1::full([2000], f64::MAX).sum(), f64::INFINITY);
}

#[test]
fn integers_are_added_exactly_even_past_64_bits_on_the_way() {
    for [rows, cols] in [[2, 2], [200, 3], [6, 40], [64, 64]] {
        // The first half of the rows overflows, and the second half takes nearly all of it back.
        let x = Tensor2::from_fn([rows, cols], |[row, _]| {
            if row < rows / 2 { i64::MAX } else { i64::MIN }
        });
        let column = -(rows as i64) / 2;
        assert_eq!(x.sum(), column * cols as i64);
        assert_eq!(x.sum_axis(0).to_vec(), vec![column; cols]);
        assert_eq!(
            x.transpose().to_tensor().sum_axis(1).to_vec(),
            vec![column; cols]
        );
        assert_eq!(x.mean(), -0.5);
        let too_large = i128::from(i64::MAX) * cols as i128;
        let message = x
            .slice(t![..rows / 2])
            .try_sum_axis(1)
            .unwrap_err()
            .to_string();
        assert!(
            message.contains(&format!("the sum {too_large} does not fit `i64`")),
            "{message}"
        );

        let share = u64::MAX / (rows * cols) as u64;
        assert_eq!(
            Tensor2::full([rows, cols], share).sum(),
            share * (rows * cols) as u64
        );
        assert!(Tensor2::full([rows, cols], share + 1).try_sum().is_err());
        let widest = Tensor2::full([rows, cols], u32::MAX).sum_axis(0);
        assert_eq!(
            widest.to_vec(),
            vec![u64::from(u32::MAX) * rows as u64; cols]
        );
    }
    assert_eq!(Tensor1::full([70_000], u16::MAX).sum(), 70_000 * 65_535);
    assert_eq!(Tensor1::full([70_000], i16::MIN).sum(), 70_000 * -32_768);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn a_sum_of_more_narrow_integers_than_fit_is_refused_at_once() {
    let error = View::scalar(&1_u8)
        .broadcast([1 << 60])
        .try_sum()
        .unwrap_err();
    let expected = "1152921504606846976 elements go into one sum, and the limit is 140737488355328";
    assert!(error.to_string().contains(expected), "{error}");
}

#[test]
fn threads_and_instruction_sets_do_not_change_a_result() {
    let x = Tensor3::from_fn([300, 310, 3], |[i, j, k]| {
        ((i * 31 + j * 17 + k) as f64).sin() * 1e3
    });
    let views = [x.view(), x.transpose(), x.slice(t![::-1, 1.., ..])];
    let serial = views.map(|x| {
        (
            x.sum(),
            x.argmax(),
            [0, 1, 2].map(|axis| x.sum_axis(axis)),
            x.argmin_axis(0),
        )
    });
    let check = || {
        for (x, (sum, argmax, sums, argmin)) in views.iter().zip(&serial) {
            assert_eq!((x.par().sum(), x.par().argmax()), (*sum, *argmax));
            assert!((0..3).all(|axis| x.par().sum_axis(axis) == sums[axis]));
            assert_eq!(&x.par().argmin_axis(0), argmin);
        }
    };
    for threads in [1, 5] {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(check);
    }
    on_each_path(|| assert_eq!(x.par().sum(), serial[0].0));
    let message = Tensor2::full([400_000, 2], u64::MAX)
        .par()
        .try_sum_axis(1)
        .unwrap_err()
        .to_string();
    assert!(message.contains("does not fit `u64`"), "{message}");
}

/// Two neighbouring numbers, whose mean their type cannot hold.
#[track_caller]
fn check_variance<T: rankwise::Scalar>(low: T, high: T, expected: f64) {
    let x = Tensor2::from_fn([40, 40], |[i, j]| if (i + j) % 2 == 0 { low } else { high });
    let mut found = vec![x.var(0), x.slice(t![0, ..2]).var(0)];
    for view in [x.view(), x.transpose(), x.slice(t![::-1, 1..-1])] {
        found.extend(view.var_axis(0, 0));
        found.extend(view.var_axis(1, 0));
    }
    let found = Tensor::from(found).cast::<f64>();
    assert!(found.iter().all(|&x| x == expected), "{found}");
}

#[test]
fn a_variance_does_not_depend_on_how_its_mean_rounds() {
    use half::{bf16, f16};
    check_variance(f16::from_f32(1000.0), f16::from_f32(1000.5), 0.0625);
    check_variance(bf16::from_f32(1000.0), bf16::from_f32(1004.0), 4.0);
    check_variance(16_777_216.0_f32, 16_777_218.0, 1.0);
    check_variance(1e16_f64, 1e16 + 2.0, 1.0);
    check_variance(0.1_f64, 0.1, 0.0);
    check_variance(i64::MIN, i64::MIN + 1, 0.25);
    check_variance(u64::MAX - 3, u64::MAX, 2.25);
}

#[test]
fn a_mean_of_too_many_bytes_is_an_error() {
    let endless = View::scalar(&1_u8).broadcast([1_usize << 48]);
    assert!(endless.try_mean().is_err() && endless.par().try_mean().is_err());
}
