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
fn version_one_differs_in_three_ways() {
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

    let mut last = SliceParams {
        decrease_axis: &[0],
        version: Version::V1,
        ..SliceParams::new(&[0], &[-1], &[0])
    };
    assert_eq!(both(last), [None, None]);
    let start = AnyTensor::from(Tensor::from([-1_i64]));
    last.starts.tensor = Some(&start);
    assert_eq!(both(last), [Some(vec![1]), None]);
    assert_eq!(paddle::slice(&x, &last).unwrap().to_vec(), [3]);
    assert_eq!(
        paddle::slice_grad(shape![4], &last, &Tensor::from([7]))
            .unwrap()
            .to_vec(),
        [0, 0, 0, 7]
    );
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
