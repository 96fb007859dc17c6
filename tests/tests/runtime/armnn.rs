use proptest::prelude::*;
use rankwise::armnn;
use rankwise::prelude::*;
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

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn min_max_skips_nan(values in prop::collection::vec(prop_oneof![Just(f32::NAN), -9.0..9.0_f32], 0..200), step in 1..3) {
        let x = View::from(&values[..]).slice(t![..;step]);
        let numbers = || x.iter().copied().filter(|x| !x.is_nan());
        prop_assert_eq!(armnn::min_max(&x), numbers().reduce(f32::min).zip(numbers().reduce(f32::max)));
    }
}
