use crate::refusal;
use proptest::prelude::*;
use rankwise::prelude::*;
use rankwise::{AnyTensor, ElementType, Quantization, Quantized, armnn};
use rankwise_tests::seeded;

#[test]
fn counts_leave_the_axis_out_and_never_wrap() {
    assert_eq!(armnn::elements_after(&[2, 3, 4], 0), Ok(12));
    assert_eq!(armnn::elements_after(&[2, 3, 4], 2), Ok(1));
    assert!(armnn::elements_after(&[2, 3, 4], usize::MAX).is_err());
    assert!(armnn::elements_between(&[usize::MAX, 2], 0, 2).is_err());
    assert_eq!(armnn::elements_between(&[usize::MAX, 2, 0], 0, 3), Ok(0));
    assert!(armnn::elements_between(&[2, 3], 2, 1).is_err());
    assert!(armnn::unsigned_axis(3, i64::MIN).is_err());
    assert_eq!(armnn::squeeze_dims(&[1, 0, 1]), [0]);
}

#[test]
fn the_quantized_axis_follows_the_values() {
    let columns = Quantization::per_axis(-1, &[0.5, 2.0, 4.0], &[]).unwrap();
    assert_eq!(
        (columns.axis(), columns.scales()),
        (Some(-1), &[0.5, 2.0, 4.0][..])
    );
    let x = Quantized::new(Tensor2::<i8>::zeros([2, 3]), &columns).unwrap();
    assert_eq!(x.axis(), Some(1));
    assert_eq!(x.permute(axes![1, 0]).axis(), Some(0));
    assert_eq!(x.slice(t![None, ..., ::-1]).axis(), Some(2));
    assert_eq!(x.slice(t![.., 1]).axis(), None);
    assert_eq!(x.gather(0, &Tensor::from([[0, 1], [1, 0]])).axis(), Some(2));
    assert_eq!(x.gather(1, &Tensor::from([[0, 1], [1, 0]])).axis(), None);

    let axis_of = |rule: Quantization<i8>| {
        (
            rule.axis(),
            Quantized::new(Tensor2::zeros([1, 3]), &rule)
                .unwrap()
                .axis(),
        )
    };
    assert_eq!(
        axis_of(Quantization::per_tensor(0.5, 0).unwrap()),
        (None, None)
    );
    assert_eq!(
        axis_of(Quantization::per_axis(0, &[0.5], &[]).unwrap()),
        (Some(0), Some(0))
    );
}

#[test]
fn a_type_known_at_run_time_is_dequantized_with_one_offset_for_all_scales() {
    let rule = Quantization::per_axis(0, &[0.5, 2.0], &[])
        .unwrap()
        .with_zero_point(3_i32);
    assert_eq!(rule.zero_points(), [3, 3]);
    macro_rules! check {
        ($($type:ty),*) => {$(
            let values: [$type; 2] = [1, 100];
            let (any, bytes) = (AnyTensor::from(Tensor::from(values)), values.map(<$type>::to_le_bytes));
            assert_eq!(any.dequantize(&rule).unwrap().to_vec(), [-1.0, 194.0]);
            let reals = armnn::to_floats::<Rank<1>>(bytes.as_flattened(), any.element_type(), [2], &rule);
            assert_eq!(reals.unwrap().to_vec(), [-1.0, 194.0]);
        )*};
    }
    check!(u8, i8, u16, i16, i32, i64);

    let refuse = |element, zero_point| {
        let rule = rule.clone().with_zero_point(zero_point);
        refusal(armnn::to_floats::<Rank<1>>(&[0; 2], element, [2], &rule))
    };
    assert_eq!(
        refuse(ElementType::I8, 128),
        "armnn::to_floats: the zero point 128 does not fit i8"
    );
    assert_eq!(
        refuse(ElementType::I16, 0),
        "armnn::to_floats: expected 4 bytes, found 2"
    );
    assert!(refuse(ElementType::F32, 0).ends_with("or i64, found f32"));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn min_max_skips_nan(values in prop::collection::vec(prop_oneof![Just(f32::NAN), -9.0..9.0_f32], 0..200), step in 1..3) {
        let x = View::from(&values[..]).slice(t![..;step]);
        let numbers = || x.iter().copied().filter(|x| !x.is_nan());
        prop_assert_eq!(armnn::min_max(&x), numbers().reduce(f32::min).zip(numbers().reduce(f32::max)));
    }
}
