//! Fits a photo to a model's input in each pad mode, and saves the five results side by side.
//!
//! `cargo run --release --example letterbox [PHOTO]`

mod photo;
#[cfg(test)]
mod tests;

use image::RgbImage;
use rankwise::{AsView, prelude::*};
use std::{path::Path, process::ExitCode, time::Instant};

const SHEET: &str = "letterbox.png";
const MODES: [PadMode<u8>; 5] = [
    PadMode::Constant(114),
    PadMode::Edge,
    PadMode::Reflect,
    PadMode::Symmetric,
    PadMode::Wrap,
];

// ANCHOR: recipe
type Boxed = Tensor<u8, shape![672, 672, 3]>;

fn letterbox(photo: View<u8, shape![_, _, 3]>) -> [Boxed; 5] {
    let (height, width, _) = photo.shape();
    let middle = step("crop", || {
        photo.center_crop(size![height.min(640), width.min(640), _])
    });
    let mirrored = step("mirror", || middle.slice(t![.., ::-1]));
    MODES.map(|mode| {
        step(&format!("pad {mode:?}"), || {
            mirrored.pad_to(size![672, 672, _], Sides::Both, mode)
        })
    })
}

fn normalize(images: &[Boxed; 5]) -> Tensor<f32, shape![5, 3, 672, 672]> {
    let mean = Tensor::from([[[0.485]], [[0.456]], [[0.406]]]);
    let deviation = Tensor::from([[[0.229]], [[0.224]], [[0.225]]]);
    let batch = stack(Axis::<0>, images);
    zip((batch.permute(axes![0, 3, 1, 2]), mean, deviation))
        .map(|(x, mean, deviation)| (f32::from(x) / 255.0 - mean) / deviation)
}
// ANCHOR_END: recipe

/// Runs one step, and prints the shape of its result and its time.
fn step<V: AsView>(name: &str, run: impl FnOnce() -> V) -> V {
    let start = Instant::now();
    let result = run();
    let (time, extents) = (start.elapsed(), result.as_view().extents());
    println!("{name:<18} {:<16} {time:>9.1?}", format!("{extents:?}"));
    result
}

fn run() -> Result<(), String> {
    let photo = match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => photo::test_card(),
        [path] => {
            let path = Path::new(path);
            photo::read(path).map_err(|error| format!("cannot read {path:?}: {error}"))?
        }
        _ => return Err("expected at most one argument, a JPEG or PNG file".into()),
    };
    let images = letterbox(step("photo", || photo.view()));
    let batch = step("NCHW f32 batch", || normalize(&images));
    let sheet = step("contact sheet", || concat(Axis::<1>, &images));
    println!(
        "the batch runs from {:.3} to {:.3}",
        batch.min(),
        batch.max()
    );
    let sheet = RgbImage::try_from(sheet).expect("the sheet has three channels");
    sheet
        .save(SHEET)
        .map_err(|error| format!("cannot write {SHEET}: {error}"))?;
    println!("wrote {SHEET}");
    Ok(())
}

fn main() -> ExitCode {
    let result = run().inspect_err(|message| eprintln!("letterbox: {}", message.trim_end()));
    result.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
