use crate::refusal;
use rankwise::AnyTensor;
use rankwise::paddle::{self, SliceParams, Version};
use rankwise::prelude::*;
use rankwise_tests::counting;

#[test]
fn each_source_of_bounds_overrides_the_one_before() {
    let x = counting::<Rank<2>>([4, 4]);
    let list = [Tensor::from([1_i32]).into(), Tensor::full((), 2_i64).into()];
    let (tensor, floats) = (
        Tensor::from([3_i32, -1]).into(),
        Tensor::from([1.0_f32, 1.0]).into(),
    );
    let first = |params| paddle::slice(&x, &params).map(|part| part[[0, 0]]);
    let mut params = SliceParams::new(&[0, 1], &[0, 1], &[4, 4]);
    assert_eq!(first(params), Ok(1));
    params.starts.list = &list;
    assert_eq!(first(params), Ok(6));
    params.starts.tensor = Some(&tensor);
    assert_eq!(first(params), Ok(15));
    params.ends.list = &list[..1];
    assert_eq!(
        refusal(first(params)),
        "paddle::slice: expected 2 ends, found 1"
    );
    params.ends.tensor = Some(&floats);
    assert_eq!(
        refusal(first(params)),
        "paddle::slice: a tensor of bounds must hold i32 or i64, found f32"
    );
}

#[test]
fn version_one_differs_in_two_ways() {
    let x = counting::<Rank<1>>([4]);
    let both = |params| {
        [Version::V1, Version::V3].map(|version| {
            paddle::slice(&x, &SliceParams { version, ..params })
                .ok()
                .map(|part| part.extents().to_vec())
        })
    };
    assert_eq!(
        both(SliceParams::new(&[0], &[2], &[2])),
        [None, Some(vec![0])]
    );
    let one = SliceParams {
        decrease_axis: &[0],
        ..SliceParams::new(&[0], &[1], &[2])
    };
    assert_eq!(both(one), [Some(vec![1]), Some(vec![])]);
}

#[test]
fn minus_one_to_zero_from_tensors_is_the_last_position_of_a_dropped_axis() {
    let x = Tensor::from([10, 11, 12, 13]);
    let start = [AnyTensor::from(Tensor::from([-1_i64]))];
    let end = [AnyTensor::from(Tensor::from([0_i32]))];
    for (version, gradient) in [
        (Version::V1, Tensor::from([7]).into_dyn()),
        (Version::V3, Tensor::full((), 7).into_dyn()),
    ] {
        let constants = SliceParams {
            decrease_axis: &[0],
            version,
            ..SliceParams::new(&[0], &[-1], &[0])
        };
        assert!(paddle::slice(&x, &constants).is_err());

        let mut sources = [constants; 4];
        sources[0].starts.tensor = Some(&start[0]);
        sources[1].starts.list = &start;
        sources[2].ends.tensor = Some(&end[0]);
        sources[3].ends.list = &end;
        for params in sources {
            let last = paddle::slice(&x, &params).unwrap();
            assert_eq!((last.to_vec(), last.rank()), (vec![13], gradient.rank()));
            let back = paddle::slice_grad(shape![4], &params, &gradient).unwrap();
            assert_eq!(back.to_vec(), [0, 0, 0, 7]);

            let kept = SliceParams {
                decrease_axis: &[],
                ..params
            };
            let len = paddle::slice(&x, &kept).ok().map(|part| part.len());
            assert_eq!(len, (version == Version::V3).then_some(0));
        }
    }
}

#[test]
fn tensor_arrays() {
    let array: [Tensor<i64, DynRank>; 3] = [counting([2]), counting([1, 3]), counting([0])];
    let range = |start, end| paddle::slice_array(&array, &SliceParams::new(&[0], &[start], &[end]));
    assert_eq!(range(i64::MIN, -1), Ok(&array[..2]));
    assert_eq!(range(-1, 0), Ok(&array[2..]));
    assert_eq!(
        refusal(range(2, 2)),
        "paddle::slice_array: the range from 2 to 2 takes none of the 3 tensors"
    );
    assert!(paddle::slice_array_dense(&array, &SliceParams::new(&[0], &[3], &[4])).is_err());
    assert!(paddle::slice_array(&array, &SliceParams::new(&[1], &[0], &[1])).is_err());

    let (middle, ones) = (
        SliceParams::new(&[0], &[-2], &[2]),
        Tensor::from([[1_i64; 3]]),
    );
    let expected = [
        Tensor::zeros([2]),
        ones.clone().into_dyn(),
        Tensor::zeros([0]),
    ];
    assert_eq!(
        paddle::slice_array_dense_grad(&array, &middle, &ones).unwrap(),
        expected
    );
    assert_eq!(
        paddle::slice_array_grad(&array, &middle, &[&ones]).unwrap(),
        expected
    );
    assert!(paddle::slice_array_grad(&array, &middle, &[&ones, &ones]).is_err());
    assert!(paddle::slice_array_grad(&array, &middle, &array[..1]).is_err());
}

#[test]
fn a_gradient_of_version_one_prefers_the_list_to_the_tensor() {
    let [list, tensor] = [1_i64, 2].map(|start| [AnyTensor::from(Tensor::from([start]))]);
    let mut new = SliceParams::new(&[-1], &[0], &[4]);
    (new.starts.list, new.starts.tensor) = (&list, Some(&tensor[0]));
    let old = SliceParams {
        version: Version::V1,
        ..new
    };
    let array = [5, 6, 7, 8].map(|value| Tensor::from([value]));
    let flat = |array: Vec<Tensor<i32, shape![1]>>| Vec::from_iter(array.into_iter().flatten());
    for (params, expected) in [(new, [0, 0, 7, 8]), (old, [0, 7, 8, 0])] {
        let x = Tensor::from([[5, 6, 7, 8]]);
        let part = paddle::slice(&x, &params).unwrap();
        assert_eq!(part.to_vec(), [7, 8]);
        let gradient = paddle::slice_grad(x.shape(), &params, &part).unwrap();
        assert_eq!(gradient.to_vec(), expected);
        assert!(paddle::slice_grad(x.shape(), &params, &x).is_err());
        let gradients = paddle::slice_array_grad(&array, &params, &array[2..]).unwrap();
        assert_eq!(flat(gradients), expected);
    }
    let gradients = paddle::slice_array_dense_grad(&array, &old, &array[2]).unwrap();
    assert_eq!(flat(gradients), [0, 7, 0, 0]);
}
