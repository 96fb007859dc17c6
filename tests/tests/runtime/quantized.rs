use crate::refusal;
use crate::strategies::{gathering, masking, slicing};
use proptest::prelude::*;
use rankwise::prelude::*;
use rankwise::{Permutation, Quantization, Quantized, Rounding};
use rankwise_tests::{counting, on_each_path, seeded};

/// A tensor with a scale and a zero point of its own for each position of an axis, and its reals.
fn sample(
    extents: &[usize],
    axis: usize,
) -> (Quantized<Tensor<i8, DynRank>>, Tensor<f32, DynRank>) {
    let axis = axis % extents.len();
    let scales: Vec<_> = (0..extents[axis]).map(|i| 0.5 + i as f32).collect();
    let zero_points: Vec<_> = (0..extents[axis]).map(|i| (i * 37) as i8).collect();
    let values = counting::<DynRank>(extents).map(|i| (i * 11) as i8);
    let reals = Tensor::from_fn(extents, |at: rankwise::DynIndex| {
        (f32::from(values[at]) - f32::from(zero_points[at[axis]])) * scales[at[axis]]
    });
    let quantization = Quantization::per_axis(axis, &scales, &zero_points).unwrap();
    (Quantized::new(values, &quantization).unwrap(), reals)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn slices_and_permutations_keep_their_scales((extents, slice) in slicing(), axis in 0..12_usize) {
        let (x, reals) = sample(&extents, axis);
        let (x, reals) = (x.slice(slice), reals.slice(slice));
        prop_assert_eq!(x.dequantize(), reals);
        let order = Permutation::new(&Vec::from_iter((0..reals.rank()).map(|i| (i + 1) % reals.rank())));
        prop_assert_eq!(x.permute(order).dequantize(), reals.permute(order));
    }

    #[test]
    fn gathers_keep_their_scales((extents, along, indices) in gathering(), axis in 0..12_usize) {
        let (x, reals) = sample(&extents, axis);
        let (x, reals) = (x.gather(along, &indices), reals.gather(along, &indices));
        prop_assert_eq!(x.slice(t![None, ...]).dequantize(), reals.slice(t![None, ...]));
    }

    #[test]
    fn selections_keep_their_scales((extents, mask) in masking(), axis in 0..12_usize) {
        let (x, reals) = sample(&extents, axis);
        prop_assert_eq!(x.select(&mask).dequantize(), reals.select(&mask));
    }
}

#[test]
fn long_rows_and_many_channels_on_each_path() {
    for axis in 0..3 {
        let (x, reals) = sample(&[3, 70, 131], axis);
        on_each_path(|| {
            assert_eq!(x.dequantize(), reals);
            let (x, mut target) = (x.slice(t![.., .., ::-1]), Tensor3::zeros([3, 70, 131]));
            x.dequantize_into(&mut target);
            assert_eq!(target, reals.flip(2));
            x.dequantize_into(&mut target.view_mut().flip(2));
            assert_eq!(target, reals);
        });
    }
}

#[test]
fn each_channel_has_its_own_zero_point() {
    let columns = Quantization::per_axis(-1, &[0.5, 3.0], &[0, 2]).unwrap();
    let x = Quantized::new(Tensor::from([[2_i8, 2], [6, 6]]), &columns).unwrap();
    assert_eq!(x.dequantize(), Tensor::from([[1.0, 0.0], [3.0, 12.0]]));
    let reversed = x.slice(t![.., ::-1]);
    assert_eq!(
        (reversed.scales().to_vec(), reversed.zero_points().to_vec()),
        (vec![3.0, 0.5], vec![2, 0])
    );
}

#[test]
fn differences_do_not_wrap() {
    let byte = Quantized::new(
        Tensor::from([3_u8]),
        &Quantization::per_tensor(0.5, 128).unwrap(),
    );
    assert_eq!(byte.unwrap().dequantize().to_vec(), [-62.5]);
    let wide = Quantized::new(
        Tensor::from([i64::MIN, i64::MAX - 1]),
        &Quantization::per_tensor(1.0, i64::MAX).unwrap(),
    );
    assert_eq!(
        wide.unwrap().dequantize().to_vec(),
        [-(2.0_f32.powi(64)), -1.0]
    );
}

#[test]
fn quantizing_rounds_and_saturates() {
    fn quantize<T: rankwise::QuantizedElement>(
        reals: &[f32],
        zero_point: T,
        rounding: Rounding,
    ) -> Vec<T> {
        let quantization = Quantization::per_tensor(1.0, zero_point).unwrap();
        quantization
            .quantize(View::from(reals), rounding)
            .unwrap()
            .values()
            .to_vec()
    }
    assert_eq!(
        quantize(&[-200.0, -128.0, 200.0], 0_i8, Rounding::TiesToEven),
        [-128, -128, 127]
    );
    let ties = [-2.5, -0.5, 0.499_999_97, 0.5, 1.5, 2.5, f32::NAN];
    assert_eq!(
        quantize(&ties, 11_u8, Rounding::TiesToEven),
        [9, 11, 11, 11, 13, 13, 11]
    );
    assert_eq!(
        quantize(&ties, 11_u8, Rounding::TiesAway),
        [8, 10, 11, 12, 13, 14, 11]
    );
    let far = [f32::NEG_INFINITY, f32::MAX, 16_777_216.0];
    assert_eq!(
        quantize(&far, 1_i32, Rounding::TiesAway),
        [i32::MIN, i32::MAX, 16_777_217]
    );
    assert_eq!(
        quantize(&far, -1_i64, Rounding::TiesToEven),
        [i64::MIN, i64::MAX, 16_777_215]
    );
}

#[test]
fn wrong_lengths_and_scales_are_refused() {
    let unit = Quantization::per_tensor(1.0, 0).unwrap();
    let from_bytes =
        |len: usize, extents| Quantized::<Tensor2<i32>>::from_bytes(&vec![0; len], extents, &unit);
    assert_eq!(
        refusal(from_bytes(11, [1, 2])),
        "from_bytes: expected 8 bytes, found 11"
    );
    assert!(from_bytes(0, [1 << 31, 1 << 31]).is_err());
    for scale in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(Quantization::per_tensor(scale, 0_u8).is_err());
    }
    assert!(Quantization::per_axis(0, &[1.0, 1.0], &[0_u8]).is_err());
    let three = Quantization::<u8>::per_axis(1, &[1.0; 3], &[]).unwrap();
    assert_eq!(
        refusal(Quantized::new(Tensor2::zeros([3, 2]), &three)),
        "quantized: there are 3 scales for axis 1, whose extent is 2"
    );
    assert!(Quantized::new(Tensor1::zeros([3]), &three).is_err());
}
