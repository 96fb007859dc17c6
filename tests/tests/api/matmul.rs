//! The matrix product.

use proptest::prelude::*;
use rankwise::prelude::*;
use rankwise::{Error, Permutation};
use rankwise_tests::{counting, seeded};

proptest! {
    #![proptest_config(seeded(150))]

    /// Small whole numbers multiply exactly, in any order.
    #[test]
    fn any_strides_agree_with_three_loops(m in 0..20_usize, k in 0..20_usize, n in 0..20_usize) {
        let (a, b) = (counting::<Rank<2>>([k, m]).cast::<f32>(), counting::<Rank<2>>([1, 2 * n]).cast::<f32>());
        let (a, b) = (a.transpose().flip(1), b.slice(t![.., ::-2]).broadcast([k, n]));
        let expected = Tensor2::from_fn([m, n], |[i, j]| (0..k).map(|l| a[[i, l]] * b[[l, j]]).sum::<f32>());
        prop_assert_eq!(&a.matmul(&b), &expected);
        prop_assert_eq!(a.cast::<f64>().into_dyn().matmul(&b.cast::<f64>().into_dyn()), expected.cast::<f64>());

        let mut canvas = Tensor2::full([n, 2 * m], f32::NAN);
        a.matmul_into(&mut canvas.slice_mut(t![::-1, ::2]).transpose(), &b);
        prop_assert_eq!(canvas.slice(t![::-1, ::2]).transpose(), expected);
        prop_assert!(canvas.slice(t![.., 1::2]).iter().all(|x| x.is_nan()));
    }
}

#[test]
fn the_outer_dims_are_kept_and_the_inner_ones_checked() {
    let (a, b) = (
        Tensor::<f32, _>::zeros(shape![2, 5000]),
        Tensor::<f32, shape![_, 3]>::zeros([5000, 3]),
    );
    let _: Tensor<f32, shape![2, 3]> = a.matmul(&b);
    assert!(matches!(
        a.try_matmul(&b.slice(t![1..])),
        Err(Error::ExtentMismatch {
            expected: 5000,
            found: 4999,
            ..
        })
    ));
}

#[test]
fn a_run_time_rank_takes_batches_and_vectors() {
    let x = counting::<DynRank>([2, 2, 3]).cast::<f32>();
    let ones = Tensor::<f32, DynRank>::full([3], 1.0);
    assert_eq!(x.matmul(&ones), Tensor::from([[3.0, 12.0], [21.0, 30.0]]));
    assert_eq!(ones.matmul(&ones).to_vec(), [3.0]);
    assert_eq!(
        x.matmul(&x.permute(Permutation::new(&[0, 2, 1]))).extents(),
        [2, 2, 2]
    );
    assert!(matches!(
        x.slice(t![0]).transpose().try_matmul(&x),
        Err(Error::RankMismatch { .. })
    ));
}

#[test]
fn batches_and_vectors_keep_their_names_and_static_extents() {
    axis_names!(Batch, Seq, Out);
    let x = Tensor::<f32, shape![Batch: _, Seq: 5, 3]>::full([2, 5, 3], 2.0);
    let weight = Tensor::<f32, shape![3, Out: 4]>::full([3, 4], 0.5);
    let vector = Tensor::from([1.0_f32, 2.0, 3.0]);

    let projected: Tensor<f32, shape![Batch: _, Seq: 5, Out: 4]> = x.matmul(&weight);
    assert_eq!(projected.to_vec(), [3.0; 40]);
    let scores: Tensor<f32, shape![Batch: _, Seq: 5]> = x.matmul(&vector);
    assert_eq!(scores.to_vec(), [12.0; 10]);
    let row: Tensor<f32, shape![Out: 4]> = vector.matmul(&weight);
    assert_eq!(row.to_vec(), [3.0; 4]);
    let dot: Tensor<f32, shape![]> = vector.matmul(&vector);
    assert_eq!(dot[[]], 14.0);
}

#[test]
fn a_batch_that_does_not_fit_leaves_the_destination_alone() {
    let (a, b) = (
        Tensor3::<f32>::zeros([2, 3, 4]),
        Tensor3::<f32>::zeros([5, 4, 3]),
    );
    let mut out = Tensor3::full([2, 3, 3], 7.0);
    let error = a.try_matmul_into(&mut out, &b).unwrap_err().to_string();
    assert!(
        error.contains("axis 0") && error.contains('5') && error.contains('2'),
        "{error}"
    );
    assert_eq!(out.to_vec(), [7.0; 18]);
}

#[test]
fn threads_give_the_product_that_one_thread_gives() {
    let small = |extents| counting::<Rank<3>>(extents).map(|x| (x % 7 - 3) as f32);
    for (left, right) in [
        ([1, 301, 130], [1, 130, 67]),
        ([9, 40, 64], [9, 64, 50]),
        ([1, 1, 700], [1, 700, 900]),
    ] {
        let (a, b) = (small(left), small(right));
        assert_eq!(a.par().matmul(&b), a.matmul(&b));
    }
}

#[test]
fn a_run_time_rank_multiplies_a_static_one() {
    let (a, b) = (
        Tensor::from([[1.0, 2.0], [3.0, 4.0]]),
        Tensor::from([1.0, -2.0]),
    );
    let products: [Tensor<f64, DynRank>; 2] = [
        a.view().into_dyn().matmul(&b),
        a.matmul(&b.view().into_dyn()),
    ];
    for product in products {
        assert_eq!(product.to_vec(), [-3.0, -5.0]);
    }
    assert!(
        a.try_matmul(&Tensor::<f64, DynRank>::zeros([3, 2]))
            .is_err()
    );
}

#[test]
fn many_tiny_products_agree_with_loops() {
    for (m, k, n) in [
        (2, 2, 2),
        (3, 3, 3),
        (3, 3, 1),
        (4, 4, 4),
        (1, 5, 7),
        (6, 6, 6),
    ] {
        let (a, b) = (
            counting::<Rank<4>>([2, 9, m, k]),
            counting::<Rank<3>>([9, n, k]),
        );
        let expected = Tensor4::from_fn([2, 9, m, n], |[outer, item, i, j]| {
            (0..k)
                .map(|l| a[[outer, item, i, l]] * b[[item, j, l]])
                .sum::<i64>()
        });
        let found = a
            .cast::<f64>()
            .matmul(&b.cast::<f64>().permute(axes![0, 2, 1]));
        assert_eq!(found, expected.cast::<f64>());
    }
}

#[test]
fn narrow_weights_keep_names_and_check_extents() {
    axis_names!(Seq, Out);
    let x = Tensor::<f32, shape![Seq: _, 3]>::full([2, 3], 2.0);
    let halves = Tensor::<_, shape![Out: 4, _]>::full([4, 3], half::f16::ONE);
    let y: Tensor<f32, shape![Seq: _, Out: 4]> = x.matmul(&halves.transpose());
    assert_eq!(y.to_vec(), [6.0; 8]);

    let mut out = Tensor2::full([2, 4], 7.0);
    let error = x
        .try_matmul_into(&mut out, &halves.slice(t![.., 1:]).transpose())
        .unwrap_err();
    assert!(matches!(
        error,
        Error::ExtentMismatch {
            expected: 3,
            found: 2,
            ..
        }
    ));
    assert_eq!(out.to_vec(), [7.0; 8]);
}

#[test]
fn the_right_side_may_be_behind_any_pointer() {
    let (x, mut w) = (Tensor::from([1.0_f32, 2.0]), Tensor::from([3.0, 4.0]));
    let shared = std::rc::Rc::new(w.clone());
    assert_eq!(
        [x.matmul(&shared), x.matmul(&&mut w), x.matmul(&w.par())].map(|y| y[[]]),
        [11.0; 3]
    );
}

#[test]
fn a_causal_mask_needs_a_key_for_each_query() {
    let mask = Tensor2::<f64>::causal_mask([3, 3]);
    assert_eq!(
        mask.exp(),
        Tensor::from([[1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [1.0, 1.0, 1.0]])
    );
    assert_eq!(Tensor2::<f32>::causal_mask([0, 0]).len(), 0);
    assert_eq!(
        Tensor2::<f32>::try_causal_mask([3, 2])
            .unwrap_err()
            .to_string(),
        "causal_mask: axis 0 has 3 queries, which is more than the 2 keys on axis 1"
    );
}
