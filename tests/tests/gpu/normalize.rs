//! Normalizing agrees with `f64` arithmetic on the CPU to within rounding.

use crate::{gpu, noise};
use half::f16;
use rankwise::gpu::Normalized;
use rankwise::{Error, Float, Quantization, Quantized, prelude::*};

const SCALES: [f32; 3] = [1.0 / 57.375, 1.0 / 57.12, -1.0 / 58.395];
const OFFSETS: [f32; 3] = [-1.8044, -2.0357, 2.1179];

/// `epsilon` is the relative precision of the results, whose terms are below 5 in size.
#[track_caller]
fn assert_near<U: Float, S: Shape>(found: Tensor<U, S>, expected: &Tensor<f64, S>, epsilon: f64) {
    assert_eq!(found.extents(), expected.extents());
    for (at, (found, expected)) in found.cast::<f64>().iter().zip(expected.iter()).enumerate() {
        let is_near = (found - expected).abs() <= 5.0 * epsilon;
        assert!(is_near, "element {at} is {found}, and should be {expected}");
    }
}

fn check<U: Normalized + Float + bytemuck::Pod>(epsilon: f64) {
    let cpu = noise::<u8, Rank<3>>([45, 83, 3]);
    let on_gpu = gpu().upload(&cpu).unwrap();
    let scaled = Tensor3::from_fn([45, 83, 3], |[y, x, c]| {
        f64::from(cpu[[y, x, c]]) * f64::from(SCALES[c]) + f64::from(OFFSETS[c])
    });
    use PadMode::*;
    let modes = [
        (Constant(U::cast_from_f64(-0.5)), Constant(-0.5)),
        (Edge, Edge),
        (Reflect, Reflect),
        (Symmetric, Symmetric),
        (Wrap, Wrap),
    ];
    // The channels come first, last and in the middle, and they are padded too.
    for (order, channels) in [
        ([2, 0, 1], 0),
        ([0, 1, 2], 2),
        ([1, 2, 0], 1),
        ([2, 1, 0], 0),
    ] {
        let order = rankwise::Permutation::new(&order);
        for (mode, exact_mode) in modes {
            let view = on_gpu.slice(t![1.., ::-1]).erase().permute(order);
            let found = view.normalize(channels, &SCALES, &OFFSETS, pad![(0, 1), 2, (3, 0)], mode);
            let view = scaled.slice(t![1.., ::-1]).erase().permute(order);
            let expected = view.pad(pad![(0, 1), 2, (3, 0)], exact_mode);
            assert_near(found.download().unwrap(), &expected, epsilon);
        }
    }

    // The channels are stored backwards, and the target is a strided part of a tensor.
    let mut canvas = gpu().zeros::<U, Rank<3>>([45, 170, 3]).unwrap();
    let mut expected = Tensor3::zeros([45, 170, 3]);
    let mut part = canvas.slice_mut(t![.., 1:167:2, ::-1]);
    on_gpu.normalize_into(&mut part, -1, &SCALES, &OFFSETS, pad![...], Edge);
    expected.slice_mut(t![.., 1:167:2, ::-1]).assign(&scaled);
    assert_near(canvas.download().unwrap(), &expected, epsilon);
}

#[test]
fn to_f32() {
    check::<f32>(f32::EPSILON.into());
}

#[test]
fn to_f16() {
    check::<f16>(f16::EPSILON.into());
}

#[test]
fn signed_bytes_dequantize_as_on_the_cpu() {
    let levels = noise::<u8, _>(shape![2, 700, 5]).cast::<i8>();
    let scales: [f32; 700] = std::array::from_fn(|channel| 0.01 + channel as f32 / 50_000.0);
    let zeros: [i8; 700] = std::array::from_fn(|channel| (channel % 41) as i8 - 20);
    let quantization = Quantization::per_axis(1, &scales, &zeros).unwrap();
    let expected = Quantized::new(levels.view(), &quantization)
        .unwrap()
        .dequantize();

    let offsets: [f32; 700] = std::array::from_fn(|c| -f32::from(zeros[c]) * scales[c]);
    let levels = gpu().upload(&levels).unwrap();
    let found = levels.normalize::<f32, _>(1, &scales, &offsets, pad![...], PadMode::Edge);
    assert_near(
        found.download().unwrap(),
        &expected.cast(),
        f32::EPSILON.into(),
    );
}

#[test]
fn one_value_serves_every_channel_and_other_counts_are_refused() {
    let x = gpu().upload(&Tensor::from([[[0_u8, 2, 255]]])).unwrap();
    let normalize = |axis: usize, scales: &[f32], offsets: &[f32]| {
        let result = x.try_normalize(axis, scales, offsets, pad![...], PadMode::Constant(0_f32));
        result.map(|tensor| tensor.download().unwrap().to_vec())
    };
    assert_eq!(normalize(2, &[0.5], &[1.0]), Ok(vec![1.0, 2.0, 128.5]));
    assert_eq!(
        normalize(2, &[2.0], &[1.0, 2.0, 3.0]),
        Ok(vec![1.0, 6.0, 513.0])
    );
    let refusal = normalize(2, &[1.0, 2.0], &[0.0]).unwrap_err();
    assert_eq!(refusal.to_string(), "normalize: expected 3 scales, found 2");
    let refusal = normalize(2, &[1.0], &[]).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "normalize: expected 3 offsets, found 0"
    );
    assert!(matches!(
        normalize(3, &[1.0], &[0.0]),
        Err(Error::AxisOutOfRange { .. })
    ));
}

#[test]
fn no_channels_leave_only_the_border() {
    let x = gpu().zeros::<u8, _>(shape![0, 1, 1]).unwrap();
    let padded = x.normalize(0, &[], &[], pad![1, 0, 0], PadMode::Constant(2.5_f32));
    assert_eq!(padded.download().unwrap().to_vec(), [2.5, 2.5]);
}
