//! Reductions.

use crate::typed;
use proptest::prelude::*;
use rankwise::Error;
use rankwise::prelude::*;
use rankwise_tests::{counting, on_each_path, seeded};

#[test]
fn the_axis_is_dropped_or_kept() {
    let x = counting(shape![2, 3]);
    assert_eq!(typed::<shape![3]>(x.sum_axis(Axis::<0>).view()), [3, 5, 7]);
    assert_eq!(
        typed::<shape![2, 1]>(x.max_axis(Keep(Axis::<-1>)).view()),
        [2, 5]
    );
    assert_eq!(typed::<shape![_, _]>(x.min_axis(Keep(0)).view()), [0, 1, 2]);
    assert_eq!(
        typed::<DynRank>(x.into_dyn().sum_axis(Axis::<-1>).view()),
        [3, 12]
    );
}

#[test]
fn a_hundred_million_floats_sum_accurately() {
    // A running `f32` total stalls at 2^21 here.
    let row = Tensor1::full([10_000], 0.1_f32);
    assert_eq!(
        row.broadcast([10_000, 10_000]).sum(),
        (f64::from(0.1_f32) * 1e8) as f32
    );
    let tall = row.slice(t![..64]).broadcast([100_000, 64]).sum_axis(0);
    assert_eq!(tall, Tensor1::full([64], (f64::from(0.1_f32) * 1e5) as f32));
}

#[test]
fn integer_sums_are_exact_or_refused() {
    assert_eq!(
        Tensor::from([i64::MAX, i64::MAX, i64::MIN]).sum(),
        i64::MAX - 1
    );
    assert_eq!(Tensor::from([u64::MAX - 1, 1]).sum(), u64::MAX);
    assert!(
        Tensor::from([u64::MAX, 1]).try_sum().is_err()
            && Tensor::from([i64::MIN, -1]).try_sum().is_err()
    );
    assert_eq!(Tensor::from([true, false, true]).sum(), 2);
}

#[test]
fn nan_wins_and_ties_go_to_the_first() {
    for place in [0, 5, 40, 700, 1199] {
        let mut x = Tensor1::full([1200], 1.0_f32);
        assert_eq!((x.argmin(), x.argmax()), (0, 0));
        x.slice_mut(t![place::7]).fill(f32::NAN);
        assert!(x.min().is_nan() && x.max().is_nan());
        assert_eq!((x.argmin(), x.argmax()), (place, place));
        assert_eq!(
            x.slice(t![.., None])
                .broadcast([1200, 2])
                .argmax_axis(0)
                .to_vec(),
            [place; 2]
        );
    }
}

#[test]
fn nothing_has_no_extreme() {
    let x = Tensor2::<f32>::zeros([3, 0]);
    assert!(matches!(x.try_max(), Err(Error::EmptyAxis { axis: 1, .. })));
    assert!(x.try_argmin_axis(1).is_err() && x.min_axis(0).is_empty() && x.mean().is_nan());
    assert_eq!(
        (
            x.sum(),
            x.sum_axis(1).to_vec(),
            x.fold_axis(1, 7, |_, _| 0).to_vec()
        ),
        (0.0, vec![0.0; 3], vec![7; 3])
    );
}

proptest! {
    #![proptest_config(seeded(80))]

    /// Extents on both sides of a vector and of a block of results.
    #[test]
    fn any_axis_of_any_view_agrees_with_a_loop(
        extents in prop::sample::select(vec![vec![1_usize, 2, 3], vec![5, 33, 70], vec![1, 3, 1500], vec![2, 40, 41]]).prop_shuffle(),
        axis in 0..3_usize, transposed: bool,
    ) {
        let x = counting::<Rank<3>>(&extents).map(|i| (i * 7919 % 251 - 125) as i8);
        let x = if transposed { x.transpose().slice(t![::-1]) } else { x.view() };
        let mut kept = x.extents().to_vec();
        let len = kept.remove(axis);
        let lanes = Tensor2::from_fn(&kept, |[a, b]| {
            (0..len).map(|i| x[[[i, a, b], [a, i, b], [a, b, i]][axis]]).collect::<Vec<i8>>()
        });
        fn each<U>(lanes: &Tensor2<Vec<i8>>, f: impl Fn(&[i8]) -> U) -> Vec<U> {
            lanes.iter().map(|lane| f(lane)).collect()
        }
        let sum = |lane: &[i8]| lane.iter().map(|&x| i64::from(x)).sum::<i64>();
        let first = |lane: &[i8], best: Option<&i8>| lane.iter().position(|x| Some(x) == best).unwrap();
        let hash = |hash: u32, x: i8| hash.wrapping_mul(31).wrapping_add(x as u32);
        on_each_path(|| {
            assert_eq!(x.sum_axis(axis).into_vec(), each(&lanes, sum));
            assert_eq!(x.mean_axis(axis).into_vec(), each(&lanes, |lane| sum(lane) as f64 / len as f64));
            assert_eq!(x.min_axis(axis).into_vec(), each(&lanes, |lane| *lane.iter().min().unwrap()));
            assert_eq!(x.argmax_axis(axis).into_vec(), each(&lanes, |lane| first(lane, lane.iter().max())));
            assert_eq!(x.fold_axis(axis, 1, hash).into_vec(), each(&lanes, |lane| lane.iter().copied().fold(1, hash)));
            let all = x.to_vec();
            assert_eq!((x.sum(), x.argmin(), Some(&x.max())), (sum(&all), first(&all, all.iter().min()), all.iter().max()));
        });
    }
}

#[test]
fn an_axis_is_any_integer_and_may_count_from_the_last() {
    let x = Tensor::from([[1_i32, 2, 3], [4, 5, 6]]);
    assert_eq!(x.sum_axis(-1).to_vec(), [6, 15]);
    assert_eq!(x.sum_axis(Keep(-2_i64)).extents(), [1, 3]);
    assert_eq!(x.insert_axis(-1).extents(), [2, 3, 1]);
    assert_eq!((x.extent(-1), x.extent(0_u8)), (3, 2));
    let error = x.try_sum_axis(-3).unwrap_err().to_string();
    assert_eq!(error, "sum_axis: axis -3 is out of range for rank 2");
}

#[test]
fn zeros_and_nans_keep_their_order_in_a_sort() {
    let values = [0.0, f32::NAN, -1.0, -0.0, -f32::NAN, 2.0, -0.0];
    let x = Tensor2::from_fn([300, 2], |[i, j]| values[(i * i / 5 + j) % values.len()]);
    for (lane, sorted) in x.lanes(0).zip(x.sort(0).lanes(0)) {
        let mut expected = lane.to_vec();
        expected.sort_by(|a, b| a.partial_cmp(b).unwrap_or(a.is_nan().cmp(&b.is_nan())));
        let bits = |x: &f32| x.to_bits();
        assert!(sorted.iter().map(bits).eq(expected.iter().map(bits)));
    }
}

#[test]
fn products_of_many_rows_keep_the_order_of_each() {
    // Any other order overflows on the way.
    let factor = |col: usize| 2_f64.powi([600, -600][col % 2]);
    let x = Tensor2::from_fn([19, 51], |[row, col]| match col {
        50 => row as f64,
        _ => factor(col),
    });
    on_each_path(|| {
        for x in [x.view(), x.slice(t![:, 2:])] {
            assert_eq!(
                x.product_axis(1),
                Tensor1::from_fn([19], |[row]| row as f64)
            );
        }
    });
}

#[test]
fn products_of_integers_are_exact_even_past_64_bits_on_the_way() {
    let large = 1_i64 << 40;
    let x = Tensor::from([
        [2, -3, 5, 7, 11, 13, 1, -1, 17],
        [large, 1, 1, 1, large, 1, 1, 1, 0],
        [large, 1 << 23, 1, 1, 1, 1, 1, 1, -1],
    ]);
    assert_eq!(x.product_axis(1), Tensor::from([510_510, 0, i64::MIN]));
    assert!(x.slice(t![2:, :-1]).try_product_axis(1).is_err());
    assert_eq!(Tensor::from([1, 1, u64::MAX, 1, 1]).product(), u64::MAX);
}

#[test]
fn rows_and_columns_of_any_length_reduce_alike() {
    for len in 1..=10_usize {
        let x = Tensor2::from_fn([len, len], |[i, j]| (i + j) as i32);
        for axis in [0, 1] {
            for (first, lane) in x.axis_iter(axis).enumerate() {
                let sum = first * len + len * (len - 1) / 2;
                assert_eq!((lane.sum(), lane.argmax()), (sum as i64, len - 1));
            }
        }
    }
}
