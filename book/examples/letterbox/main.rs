//! Prepares a photo as YOLO does: scales it to fit 640 by 640, pads it with grey, and normalizes it.
//! The padded picture goes to `letterbox.png`.
//!
//! `cargo run --release -p letterbox [PHOTO]`
//!
//! With `--features gpu -- --gpu`, the padding and the normalizing run on a graphics card.

#[cfg(feature = "gpu")]
mod gpu;
#[path = "../common/photo.rs"]
mod photo;
#[path = "../common/test_card.rs"]
mod test_card;
#[cfg(test)]
mod tests;

use image::RgbImage;
use rankwise::{AsView, Filter, prelude::*};
use std::{path::Path, process::ExitCode, time::Instant};

const PICTURE: &str = "letterbox.png";

// ANCHOR: recipe
type Boxed = Tensor<u8, shape![640, 640, 3]>;
type Batch = Tensor<f32, shape![1, 3, 640, 640]>;

const GREY: u8 = 114;

fn fitted(photo: View<u8, shape![_, _, 3]>) -> [usize; 2] {
    let (height, width, _) = photo.shape();
    let scale = 640.0 / height.max(width) as f64;
    [height, width].map(|side| (side as f64 * scale).round_ties_even().max(1.0) as usize)
}

fn letterbox(photo: View<u8, shape![_, _, 3]>) -> Boxed {
    let [height, width] = fitted(photo);
    let mut canvas = Tensor::full(shape![640, 640, 3], GREY);
    let mut middle = canvas.view_mut().center_crop(size![height, width, _]);
    photo.resize_into(&mut middle, Filter::Bilinear);
    canvas
}

fn normalize(image: &Boxed) -> Batch {
    let batch = image.permute(axes![2, 0, 1]).insert_axis(Axis::<0>);
    batch.map(|level| f32::from(level) / 255.0)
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

fn prepare(photo: View<u8, shape![_, _, 3]>, on_gpu: bool) -> Result<(Boxed, Batch), String> {
    if on_gpu {
        #[cfg(feature = "gpu")]
        return gpu::prepare(photo).map_err(|error| error.to_string());
        #[cfg(not(feature = "gpu"))]
        return Err("--gpu needs a build with `--features gpu`".into());
    }
    let boxed = step("scale and pad", || letterbox(photo));
    let batch = step("NCHW f32 batch", || normalize(&boxed));
    Ok((boxed, batch))
}

fn run() -> Result<(), String> {
    let (flags, paths): (Vec<_>, Vec<_>) = std::env::args_os()
        .skip(1)
        .partition(|text| text == "--gpu");
    let photo = match &paths[..] {
        [] => test_card::draw(),
        [path] => {
            let path = Path::new(path);
            photo::read(path).map_err(|error| format!("cannot read {path:?}: {error}"))?
        }
        _ => return Err("expected at most one JPEG or PNG file, and no option but --gpu".into()),
    };
    let photo = step("photo", || photo.view());
    let (boxed, batch) = prepare(photo, !flags.is_empty())?;
    println!(
        "the batch runs from {:.3} to {:.3}",
        batch.min(),
        batch.max()
    );
    let picture = RgbImage::try_from(boxed).expect("the picture has three channels");
    picture
        .save(PICTURE)
        .map_err(|error| format!("cannot write {PICTURE}: {error}"))?;
    println!("wrote {PICTURE}");
    Ok(())
}

fn main() -> ExitCode {
    let result = run().inspect_err(|message| eprintln!("letterbox: {}", message.trim_end()));
    result.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
