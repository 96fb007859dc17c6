//! The steps after scaling, on a GPU.

use super::{Batch, Boxed, GREY, fitted, step};
use rankwise::gpu::{Gpu, GpuError, GpuTensor};
use rankwise::{Filter, prelude::*};

// ANCHOR: recipe
type OnGpu = (
    GpuTensor<u8, shape![640, 640, 3]>,
    GpuTensor<f32, shape![3, 640, 640]>,
);

fn letterbox(small: &GpuTensor<u8, shape![_, _, 3]>) -> OnGpu {
    let (height, width, _) = small.shape();
    let [rows, columns] = [height, width].map(|side| ((640 - side) / 2, (641 - side) / 2));
    let boxed = small.pad(
        pad![(rows.0, rows.1), (columns.0, columns.1), 0],
        PadMode::Constant(GREY),
    );
    let planes = small.permute(axes![2, 0, 1]).normalize(
        Axis::<0>,
        &[1.0 / 255.0],
        &[0.0],
        pad![0, (rows.0, rows.1), (columns.0, columns.1)],
        PadMode::Constant(f32::from(GREY) / 255.0),
    );
    (boxed.into_shape(), planes.into_shape())
}
// ANCHOR_END: recipe

/// The padded picture and the batch. A program whose model runs on the same device would hand it
/// the batch's buffer, and download nothing.
pub fn prepare(photo: View<u8, shape![_, _, 3]>) -> Result<(Boxed, Batch), GpuError> {
    let gpu = Gpu::new()?;
    println!("on {}", gpu.device().adapter_info().name);
    let [height, width] = fitted(photo);
    let small = step("scale", || {
        photo.resize(size![height, width, _], Filter::Bilinear)
    });
    let (boxed, planes) = letterbox(&gpu.upload(&small)?);
    Ok((boxed.download()?, planes.insert_axis(Axis::<0>).download()?))
}

#[test]
fn the_gpu_matches_the_cpu() {
    for extents in [[30, 40, 3], [701, 91, 3], [1, 2000, 3]] {
        let photo = super::photo::Photo::from_fn(extents, |[y, x, c]| {
            ((y * 31 + x * 7 + c * 90) % 251) as u8
        });
        let (boxed, batch) = prepare(photo.view()).unwrap();
        assert!(boxed == super::letterbox(photo.view()), "{extents:?}");
        // The CPU's recipe divides by 255, and this one multiplies by the rounded reciprocal.
        let expected = super::normalize(&boxed);
        let mut pairs = batch.as_slice().iter().zip(expected.as_slice());
        assert!(
            pairs.all(|(a, b)| (a - b).abs() <= f32::EPSILON),
            "{extents:?}"
        );
    }
}
