//! Normalizing gives the bits of the same arithmetic on the CPU.

use crate::{another_gpu, gpu, noise};
use half::f16;
use rankwise::gpu::{Level, Normalized, wgpu};
use rankwise::{Error, Float, Number, Quantization, Quantized, prelude::*};

const SCALES: [f32; 3] = [1.0 / 57.375, 1.0 / 57.12, -1.0 / 58.395];
const OFFSETS: [f32; 3] = [-1.8044, -2.0357, 2.1179];

#[track_caller]
fn assert_same_bits<U: Float, S: Shape>(found: Tensor<U, S>, expected: &Tensor<f32, S>) {
    assert_eq!(found.extents(), expected.extents());
    for (at, (found, expected)) in found.iter().zip(expected.cast::<U>().iter()).enumerate() {
        let is_same = bytemuck::bytes_of(found) == bytemuck::bytes_of(expected);
        assert!(is_same, "element {at} is {found}, and should be {expected}");
    }
}

fn modes<U: Float>() -> [PadMode<U>; 5] {
    use PadMode::*;
    [
        Constant(U::cast_from_f64(-0.5)),
        Edge,
        Reflect,
        Symmetric,
        Wrap,
    ]
}

fn check<U: Normalized + Float + bytemuck::Pod>() {
    let cpu = noise::<u8, Rank<3>>([45, 83, 3]);
    let on_gpu = gpu().upload(&cpu).unwrap();
    let scaled = Tensor3::from_fn([45, 83, 3], |[y, x, c]| {
        f32::from(cpu[[y, x, c]]) * SCALES[c] + OFFSETS[c]
    });
    // The channels come first, last and in the middle, and they are padded too.
    for (order, channels) in [
        ([2, 0, 1], 0),
        ([0, 1, 2], 2),
        ([1, 2, 0], 1),
        ([2, 1, 0], 0),
    ] {
        let order = rankwise::Permutation::new(&order);
        for (mode, exact_mode) in modes::<U>().into_iter().zip(modes()) {
            let view = on_gpu.slice(t![1.., ::-1]).erase().permute(order);
            let found = view.normalize(channels, &SCALES, &OFFSETS, pad![(0, 1), 2, (3, 0)], mode);
            let view = scaled.slice(t![1.., ::-1]).erase().permute(order);
            let expected = view.pad(pad![(0, 1), 2, (3, 0)], exact_mode);
            assert_same_bits(found.download().unwrap(), &expected);
        }
    }

    // The channels are stored backwards, and the target is a strided part of a tensor.
    let mut canvas = gpu().zeros::<U, Rank<3>>([45, 170, 3]).unwrap();
    let mut expected = Tensor3::zeros([45, 170, 3]);
    let mut part = canvas.slice_mut(t![.., 1:167:2, ::-1]);
    on_gpu.normalize_into(&mut part, -1, &SCALES, &OFFSETS, pad![...], PadMode::Edge);
    expected.slice_mut(t![.., 1:167:2, ::-1]).assign(&scaled);
    assert_same_bits(canvas.download().unwrap(), &expected);
}

#[test]
fn to_f32() {
    check::<f32>();
}

#[test]
fn to_f16() {
    check::<f16>();
}

/// Cards differ on numbers below the normal range, on overflow, on the sign of zero, and on ties.
#[test]
fn every_byte_with_the_terms_that_cards_disagree_on() {
    fn check<T: Level + Number, U: Normalized + Float + bytemuck::Pod>() {
        let scales = [1e-42, 3e-8, 3e36, 300.0, -0.0, 1.0 / 2048.0, 0.1, 1.0];
        let offsets = [0.0, 0.0, -3e38, 0.0, -0.0, 1.0, -12.7, f32::INFINITY];
        let levels = Tensor3::from_fn([1, 8, 256], |[_, _, byte]| byte as u8).cast::<T>();
        let reals = levels.cast::<f32>();
        let expected =
            Tensor3::from_fn([1, 8, 256], |at| reals[at] * scales[at[1]] + offsets[at[1]]);
        let levels = gpu().upload(&levels).unwrap();
        let found = levels.normalize::<U, _>(1, &scales, &offsets, pad![...], PadMode::Edge);
        assert_same_bits(found.download().unwrap(), &expected);
    }
    check::<u8, f32>();
    check::<i8, f32>();
    check::<u8, f16>();
    check::<i8, f16>();
}

#[test]
fn the_tables_of_all_the_channels_need_not_fit_one_buffer() {
    let small = another_gpu(wgpu::Limits {
        max_storage_buffer_binding_size: 16 << 10,
        ..Default::default()
    });
    let cpu = noise::<u8, Rank<2>>([3, 37]);
    let scales: [f32; 37] = std::array::from_fn(|channel| 0.3 + channel as f32);
    let scaled = Tensor2::from_fn([3, 37], |[y, c]| f32::from(cpu[[y, c]]) * scales[c] + 0.7);
    let on_gpu = small.upload(&cpu).unwrap();
    for (mode, on_cpu) in modes::<f16>().into_iter().zip(modes()) {
        let found = on_gpu.normalize(1, &scales, &[0.7], pad![1, (50, 91)], mode);
        let expected = scaled.pad(pad![1, (50, 91)], on_cpu);
        assert_same_bits(found.download().unwrap(), &expected);
    }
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
    // `dequantize` subtracts before it multiplies, so it rounds differently. The terms are below 5.
    for (found, expected) in found.download().unwrap().iter().zip(expected.iter()) {
        assert!((found - expected).abs() <= 5.0 * f32::EPSILON);
    }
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
