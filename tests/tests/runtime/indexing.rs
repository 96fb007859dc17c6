use crate::refusal;
use crate::strategies::{Strided, gathering, masking, strided_as};
use proptest::prelude::*;
use rankwise::prelude::*;
use rankwise_tests::{counting, on_each_path, seeded};

/// For each element of a gather, in order, the index that it comes from; and the extents.
fn sources(
    extents: &[usize],
    axis: usize,
    indices: &Tensor<i64, DynRank>,
) -> Tensor<Vec<usize>, DynRank> {
    let result = [&extents[..axis], &indices.extents(), &extents[axis + 1..]].concat();
    Tensor::from_fn(&result, |at: rankwise::DynIndex| {
        let (own, after) = at[axis..].split_at(indices.rank());
        [
            &at[..axis],
            &[indices[own].rem_euclid(extents[axis] as i64) as usize],
            after,
        ]
        .concat()
    })
}

/// The index of each element that `mask` selects, in order.
fn masked(extents: &[usize], mask: &Tensor<bool, DynRank>) -> Vec<Vec<usize>> {
    let all = Tensor::<_, DynRank>::from_fn(extents, |at| at.to_vec());
    all.into_iter()
        .filter(|at| mask[&at[..mask.rank()]])
        .collect()
}

fn gather_case() -> impl Strategy<Value = (Strided, Strided, usize, Tensor<i64, DynRank>)> {
    gathering().prop_flat_map(|(extents, axis, indices)| {
        let result = sources(&extents, axis, &indices).extents().to_vec();
        (
            strided_as(extents),
            strided_as(result),
            Just(axis),
            Just(indices),
        )
    })
}

fn mask_case() -> impl Strategy<Value = (Strided, Strided, Tensor<bool, DynRank>)> {
    masking().prop_flat_map(|(extents, mask)| {
        let count = mask.iter().filter(|&&keep| keep).count();
        let result = [&[count], &extents[mask.rank()..]].concat();
        (strided_as(extents), strided_as(result), Just(mask))
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn gather_reads_each_listed_position((x, mut target, axis, indices) in gather_case()) {
        let x = x.view();
        let sources = sources(&x.extents(), axis, &indices);
        let expected = Tensor::<_, DynRank>::from_fn(sources.extents(), |at| x[&sources[at]]);
        prop_assert_eq!(&x.gather(axis, &indices), &expected);
        x.gather_into(&mut target.view_mut(), axis, &indices);
        prop_assert_eq!(target.view(), expected);
    }

    #[test]
    fn scatter_writes_in_order((mut x, values, axis, indices) in gather_case(), add: bool) {
        let (mut x, values) = (x.view_mut(), values.view());
        let mut expected = x.to_tensor();
        for (at, value) in sources(&x.extents(), axis, &indices).iter().zip(values) {
            expected[at] = if add { expected[at] + value } else { *value };
        }
        if add { x.scatter_add(axis, &indices, values) } else { x.scatter(axis, &indices, values) }
        prop_assert_eq!(x, expected);
    }

    #[test]
    fn select_keeps_row_major_order((x, mut target, mask) in mask_case()) {
        let x = x.view();
        let expected: Vec<_> = masked(&x.extents(), &mask).iter().map(|at| x[at]).collect();
        let expected = Tensor::<_, DynRank>::from_vec(expected, target.view().extents()).unwrap();
        prop_assert_eq!(&x.select(&mask), &expected);
        prop_assert_eq!(&x.select(&mask.transpose().to_tensor().transpose()), &expected);
        prop_assert_eq!(x.select_into(&mut target.view_mut(), &mask), expected.extent(0));
        prop_assert_eq!(target.view(), expected);
    }

    #[test]
    fn assign_where_writes_what_select_reads((mut x, values, mask) in mask_case(), one_row: bool) {
        let (mut x, all) = (x.view_mut(), values.view());
        let values = if one_row && all.extent(0) > 0 { all.slice(t![0]) } else { all };
        let mut expected = x.to_tensor();
        for (at, value) in masked(&x.extents(), &mask).iter().zip(values.broadcast(all.shape())) {
            expected[at] = *value;
        }
        x.assign_where(&mask, values);
        prop_assert_eq!(x, expected);
    }
}

#[test]
fn long_masks_are_counted_and_packed_on_each_path() {
    let x = counting::<Rank<1>>([70_001]);
    for every in [1, 3, 1000] {
        let mask = x.map(|i| i % every == 0);
        let expected: Vec<_> = (0..70_001).step_by(every as usize).collect();
        on_each_path(|| assert_eq!(x.select(&mask).to_vec(), expected));
        assert!(
            x.flip(0)
                .select(&mask.flip(0))
                .iter()
                .eq(expected.iter().rev())
        );
    }
}

#[test]
fn results_keep_static_extents_and_names() {
    axis_names!(Token, Feature);
    let table = Tensor::<u8, shape![Token: 5000, Feature: 4]>::zeros([5000, 4]);
    let rows: Tensor<u8, shape![2, 3, Feature: 4]> =
        table.gather(Token, &Tensor::<u32, _>::zeros(shape![2, 3]));
    let kept: Tensor<u8, shape![_, Feature: 4]> = rows.select(&Tensor::full(shape![2, 3], true));
    let erased: Tensor3<u8> = kept.gather(1, &Tensor2::<i8>::zeros([1, 7]));
    assert_eq!(erased.extents(), [6, 1, 7]);

    fn masked_rows<const N: usize, D: Dim>(
        x: View<u8, shape![N, type D]>,
        mask: View<bool, shape![N]>,
    ) -> Tensor<u8, shape![_, type D]> {
        x.select(&mask)
    }
    let x = Tensor::from([[1, 2], [3, 4]]);
    assert_eq!(
        masked_rows(x.view(), Tensor::from([false, true]).view()).to_vec(),
        [3, 4]
    );
}

#[test]
fn bad_arguments_are_named_and_write_nothing() {
    let mut x = counting::<Rank<2>>([2, 3]);
    let mut target = Tensor2::<i64>::zeros([1, 3]);
    assert_eq!(
        refusal(x.try_scatter(1, &Tensor::from([0, -4]), 9)),
        "scatter: index -4 is out of bounds for axis 1, whose extent is 3"
    );
    assert!(
        x.try_scatter_add(0, &Tensor::from([0, u64::MAX]), 9)
            .is_err()
    );
    assert!(x.try_gather(0, &Tensor::from([i64::MIN])).is_err());
    assert!(
        x.try_gather_into(&mut target, 0, &Tensor::from([0, 1]))
            .is_err()
    );
    assert_eq!(
        refusal(x.try_assign_where(&Tensor1::full([3], true), 9)),
        "assign_where: expected extent 2 on axis 0, found 3"
    );
    assert!(
        x.try_assign_where(&Tensor2::full([2, 3], true), Tensor1::zeros([5]))
            .is_err()
    );
    assert_eq!(
        refusal(x.try_select_into(&mut target, &Tensor1::full([2], true))),
        "select_into: the target's extent on axis 0 is 1, and must be at least 2"
    );
    assert_eq!((x, target.to_vec()), (counting([2, 3]), vec![0; 3]));
}

#[test]
fn results_past_the_limits_are_refused() {
    let tall = View::scalar(&0_u8).broadcast([2, 1 << 61]);
    assert!(tall.try_gather(0, &Tensor::from([0; 8])).is_err());
    assert!(
        Tensor::from([1])
            .try_gather(0, &View::scalar(&0).broadcast([1 << 62]))
            .is_err()
    );
    let deep = Tensor::<u8, DynRank>::zeros([1; 16]);
    assert!(deep.try_gather(0, &Tensor::from([[0]])).is_err());
    assert!(deep.try_select(&View::scalar(&true)).is_err());
}

#[test]
fn long_lists_of_positions_serve_every_row() {
    let (rows, extent, count) = (3, 700, 2500);
    let indices = Tensor1::from_fn([count], |[j]| (j * j % extent) as i64 - 350);
    let values = Tensor2::from_fn([rows, count], |[i, j]| i * count + j);
    let (mut last, mut sums) = (vec![0; rows * extent], vec![0; rows * extent]);
    for i in 0..rows {
        for (j, index) in indices.iter().enumerate() {
            let at = i * extent + index.rem_euclid(extent as i64) as usize;
            last[at] = i * count + j;
            sums[at] += i * count + j;
        }
    }
    let mut x = Tensor2::zeros([rows, extent]);
    x.scatter_add(1, &indices, &values);
    assert_eq!(x.to_vec(), sums);
    x.scatter(1, &indices, &values);
    assert_eq!(x.to_vec(), last);
}

#[test]
fn a_long_sparse_mask_reads_and_writes_its_own_positions() {
    // Long gaps, and a dense stretch of more than a thousand.
    let keep = |position: usize| position.is_multiple_of(257) || (3000..4500).contains(&position);
    let mask = Tensor2::from_fn([70, 90], |[i, j]| keep(90 * i + j));
    let kept: Vec<_> = (0..70 * 90).filter(|&position| keep(position)).collect();
    let mut stored = Tensor2::from_fn([90, 70], |[j, i]| 90 * i + j);
    let mut x = stored.view_mut().transpose();
    assert_eq!(x.select(&mask).to_vec(), kept);

    x.assign_where(&mask, Tensor::from(kept) + 10_000);
    let expected = (0..70 * 90).map(|position| position + 10_000 * usize::from(keep(position)));
    assert!(x.iter().copied().eq(expected));
}

#[test]
fn a_bad_index_is_found_at_once_however_often_it_is_broadcast() {
    let indices = View::scalar(&5).broadcast([1 << 62]);
    let error = Tensor::from([1]).try_scatter(0, &indices, 9).unwrap_err();
    assert!(matches!(
        error,
        rankwise::Error::IndexOutOfBounds {
            index: 5,
            extent: 1,
            ..
        }
    ));
}
