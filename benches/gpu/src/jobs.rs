//! The scoreboard's copies and pads, its `preprocess`, and the cases that are hardest for a GPU. The
//! first axis of each is the batch.

use crate::race::{Job, Row};
use rankwise::prelude::*;

const MEAN: [f32; 3] = [103.53, 116.28, 123.675];
const DEVIATION: [f32; 3] = [57.375, 57.12, 58.395];

/// A job with the same code on both devices. The extents are those of one item of the batch.
macro_rules! job {
    ($name:literal, $element:ty, $from:expr => $to:expr, |$x:ident, $out:ident| $work:expr) => {
        Box::new(Job::<$element, $element> {
            name: $name,
            from: &$from,
            to: &$to,
            is_batched: true,
            tolerance: 0.0,
            on_gpu: |$x, $out| $work,
            on_cpu: |$x, $out| $work,
        })
    };
}

/// Every row, with those of the scoreboard first. `peer.py` has a job of each name.
pub fn all() -> Vec<Box<dyn Row>> {
    const FRAME: [usize; 3] = [1080, 1920, 3];
    const ZERO: PadMode<f32> = PadMode::Constant(0.0);
    vec![
        job! { "crop-planes", f32, [64, 112, 112] => [64, 96, 96],
        |x, out| out.assign(&x.slice(t![..., 8:104, 8:104])) },
        job! { "crop-image", u8, FRAME => [224, 224, 3],
        |x, out| out.assign(&x.slice(t![.., 428..+224, 848..+224])) },
        job! { "pick-channel", u8, FRAME => [1080, 1920],
        |x, out| out.assign(&x.slice(t![..., 1])) },
        job! { "rgb-to-bgr", u8, FRAME => FRAME,
        |x, out| out.assign(&x.slice(t![..., ::-1])) },
        job! { "mirror", u8, FRAME => FRAME,
        |x, out| out.assign(&x.slice(t![:, :, ::-1])) },
        job! { "drop-alpha", u8, [1080, 1920, 4] => FRAME,
        |x, out| out.assign(&x.slice(t![..., :3])) },
        job! { "stride-2", f32, [3, 640, 640] => [3, 320, 320],
        |x, out| out.assign(&x.slice(t![..., ::2, ::2])) },
        job! { "trim-rank-6", f32, [4, 6, 8, 10, 12, 14] => [2, 4, 6, 8, 10, 12],
        |x, out| out.assign(&x.slice(t![:, 1:-1, 1:-1, 1:-1, 1:-1, 1:-1, 1:-1])) },
        job! { "pad-zero", f32, [64, 56, 56] => [64, 58, 58],
        |x, out| x.pad_into(out, pad![..., 1, 1], ZERO) },
        job! { "pad-short-rows", f32, [512, 7, 7] => [512, 9, 9],
        |x, out| x.pad_into(out, pad![..., 1, 1], ZERO) },
        job! { "pad-reflect", f32, [3, 224, 224] => [3, 230, 230],
        |x, out| x.pad_into(out, pad![..., 3, 3], PadMode::Reflect) },
        job! { "pad-edge", u8, [480, 640, 3] => [512, 672, 3],
        |x, out| x.pad_into(out, pad![0, 16, 16, 0], PadMode::Edge) },
        job! { "to-nhwc", f32, [64, 112, 112] => [112, 112, 64],
        |x, out| out.assign(&x.permute(axes![0, 2, 3, 1])) },
        job! { "to-chw", u8, FRAME => [3, 1080, 1920],
        |x, out| out.assign(&x.permute(axes![0, 3, 1, 2])) },
        job! { "transpose", f32, [2048, 2048] => [2048, 2048],
        |x, out| out.assign(&x.permute(axes![0, 2, 1])) },
        job! { "cache-read", f32, [32, 2048, 128] => [32, 512, 128],
        |x, out| out.assign(&x.slice(t![:, :, :512])) },
        Box::new(Job::<u8, f32> {
            name: "preprocess",
            from: &FRAME,
            to: &[3, 672, 672],
            is_batched: true,
            tolerance: 1e-5,
            on_gpu: |x, out| {
                let scales = DEVIATION.map(f32::recip);
                let offsets = [0, 1, 2].map(|c| -MEAN[c] / DEVIATION[c]);
                let planes = x
                    .slice(t![.., 220..+640, 640..+640, ::-1])
                    .permute(axes![0, 3, 1, 2]);
                planes.normalize_into(out, 1, &scales, &offsets, pad![..., 16, 16], ZERO);
            },
            on_cpu: |x, out| {
                let pixels = x.slice(t![.., 220..+640, 640..+640, ::-1]).cast::<f32>();
                let pixels = (pixels - &Tensor::from(MEAN)) / &Tensor::from(DEVIATION);
                pixels
                    .permute(axes![0, 3, 1, 2])
                    .pad_into(out, pad![..., 16, 16], ZERO);
            },
        }),
        job! { "crop-large", f32, [1024, 1024] => [992, 992],
        |x, out| out.assign(&x.slice(t![..., 16:-16, 16:-16])) },
        // A shader can write single bytes only with atomic operations.
        job! { "set-channel", u8, [1080, 1920] => FRAME,
        |x, out| out.slice_mut(t![..., 1]).assign(x) },
        job! { "transpose-u8", u8, [2048, 2048] => [2048, 2048],
        |x, out| out.assign(&x.permute(axes![0, 2, 1])) },
        Box::new(Job::<u8, u8> {
            name: "one-patch",
            from: &FRAME,
            to: &[224, 224, 3],
            is_batched: false,
            tolerance: 0.0,
            on_gpu: |x, out| out.assign(&x.slice(t![.., 428..+224, 848..+224])),
            on_cpu: |x, out| out.assign(&x.slice(t![.., 428..+224, 848..+224])),
        }),
    ]
}
