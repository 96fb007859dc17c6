//! Turns a photo into a model's input, as timm does.

use rankwise::{Filter, prelude::*};
use serde::Deserialize;

axis_names!(pub H, pub W);
pub type Input = Tensor<f32, shape![3, dyn H, dyn W]>;

/// The part of timm's `config.json` that is called `pretrained_cfg`.
#[derive(Deserialize)]
pub struct Preparation {
    /// The channels, the height and the width. The compiler follows the last two as `H` and `W`.
    input_size: [u16; 3],
    /// How much of the photo's shorter side is kept.
    crop_pct: f64,
    mean: [f32; 3],
    std: [f32; 3],
}

impl Preparation {
    pub fn apply(&self, photo: View<u8, shape![_, _, 3]>) -> Result<Input, rankwise::Error> {
        let [_, height, width] = self.input_size.map(usize::from);
        let short = photo.extent(0).min(photo.extent(1));
        // Only the middle is used, so the ends of a panorama need not be scaled.
        let [rows, columns] = [0, 1].map(|axis| photo.extent(axis).min(4 * short));
        let middle = photo.center_crop(size![rows, columns, _]);

        let scaled_short = (height.max(width) as f64 / self.crop_pct) as usize;
        let [rows, columns] =
            [rows, columns].map(|side| side.saturating_mul(scaled_short) / short.max(1));
        let scaled = middle.try_resize(size![rows, columns, _], Filter::Bicubic)?;
        let planes = scaled
            .try_center_crop(size![height, width, _])?
            .permute(axes![2, 0, 1]);

        let [mean, deviation] =
            [self.mean, self.std].map(|values| Tensor::from(values.map(|value| [[value]])));
        zip((planes, mean, deviation))
            .map(|(level, mean, deviation)| (f32::from(level) / 255.0 - mean) / deviation)
            .try_into_shape()
    }
}
