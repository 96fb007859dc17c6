//! Blurs a picture by damping the high frequencies of its 2-D Fourier transform, which rustfft
//! computes. The result goes to `spectrum.png`.
//!
//! `cargo run --release --features spectrum --example spectrum [PICTURE]`

#[path = "../common/photo.rs"]
mod photo;
#[path = "../common/test_card.rs"]
mod test_card;
#[cfg(test)]
mod tests;

use image::RgbImage;
use num_complex::Complex32;
use rankwise::prelude::*;
use rustfft::{FftDirection, FftPlanner};
use std::{f32::consts::PI, path::Path, process::ExitCode};

const PICTURE: &str = "spectrum.png";
/// The standard deviation of the blur, in pixels.
const RADIUS: f32 = 3.0;

axis_names!(H, W);

// ANCHOR: fft
type Plane<H, W> = Tensor<Complex32, shape![type H, type W]>;

/// rustfft transforms each row of a slice in place, so the columns take a transpose. The result is
/// left transposed, and its type says so.
fn fft2<H: Extent, W: Extent>(mut rows: Plane<H, W>, direction: FftDirection) -> Plane<W, H> {
    let (height, width, mut planner) = (rows.extent(0), rows.extent(1), FftPlanner::new());
    planner
        .plan_fft(width, direction)
        .process(rows.as_mut_slice());
    let mut columns = rows.transpose().to_tensor();
    planner
        .plan_fft(height, direction)
        .process(columns.as_mut_slice());
    columns
}
// ANCHOR_END: fft

/// How much a Gaussian blur keeps of each frequency along an axis. The second half of a transform
/// holds the negative frequencies.
fn gains<N: Extent>(extent: N, radius: f32) -> Tensor<f32, shape![type N]> {
    let len = extent.get();
    Tensor::from_fn((extent,), |[i]| {
        let frequency = i.min(len - i) as f32 / len as f32;
        (-2.0 * (PI * radius * frequency).powi(2)).exp()
    })
}

/// Blurs one colour. To a Fourier transform, the opposite edges of a picture are neighbours.
fn blur<H: Extent, W: Extent>(
    levels: View<u8, shape![type H, type W]>,
    radius: f32,
) -> Plane<H, W> {
    let (height, width) = levels.shape();
    let plane = levels.map(|level| Complex32::from(f32::from(level)));
    let mut spectrum = fft2(plane, FftDirection::Forward);
    let (down, across) = (gains(height, radius), gains(width, radius));
    zip((across.insert_axis(Axis::<1>), &down)).update(&mut spectrum, |z, (a, b)| *z *= a * b);
    // rustfft does not normalize.
    fft2(spectrum, FftDirection::Inverse) / levels.len() as f32
}

fn filter(photo: &mut Tensor<u8, shape![dyn H, dyn W, 3]>, radius: f32) {
    for mut levels in photo.view_mut().axis_iter(Axis::<2>) {
        let blurred = blur(levels.view(), radius);
        levels.assign(blurred.real().map(|level| level.round() as u8));
    }
}

fn run() -> Result<(), String> {
    let photo = match &Vec::from_iter(std::env::args_os().skip(1))[..] {
        [] => test_card::draw(),
        [path] => {
            let path = Path::new(path);
            photo::read(path).map_err(|error| format!("cannot read {path:?}: {error}"))?
        }
        _ => return Err("expected at most one JPEG or PNG file".into()),
    };
    let mut photo = photo.into_shape();
    filter(&mut photo, RADIUS);
    let picture = RgbImage::try_from(photo).expect("the picture has three channels");
    picture
        .save(PICTURE)
        .map_err(|error| format!("cannot write {PICTURE}: {error}"))?;
    println!("wrote {PICTURE}");
    Ok(())
}

fn main() -> ExitCode {
    let result = run().inspect_err(|message| eprintln!("spectrum: {}", message.trim_end()));
    result.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
