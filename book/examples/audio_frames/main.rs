//! Cuts 16 kHz audio into the windowed frames that a spectrogram starts from.

#[cfg(test)]
mod tests;

use rankwise::prelude::*;
use std::f32::consts::TAU;

// ANCHOR: recipe
fn frames(samples: View1<f32>) -> Tensor<f32, shape![_, 400]> {
    let hann = Tensor::from_fn(shape![400], |[n]| {
        0.5 - 0.5 * (TAU * n as f32 / 400.0).cos()
    });
    let padded = samples.pad(pad![200], PadMode::Reflect);
    padded.windows(Axis::<0>, Const::<400>, 160) * hann
}
// ANCHOR_END: recipe

fn main() {
    let seconds = Tensor::linspace(0.0, 1.0, 16_000);
    let plucked = seconds.map(|t: f32| (TAU * 440.0 * t).sin() * (-3.0 * t).exp());
    let frames = frames(plucked.view());
    println!(
        "{} samples give frames of {:?}",
        plucked.len(),
        frames.extents()
    );

    let loudness = (&frames * &frames).mean_axis(Axis::<1>).map(f32::sqrt);
    for (tenth, level) in loudness.slice(t![::10]).iter().enumerate() {
        let bar = "#".repeat((level * 120.0) as usize);
        println!("{:>4} ms  {level:.3}  {bar}", 100 * tenth);
    }
}
