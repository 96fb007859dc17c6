//! The picture that stands in when no photo is given.

use super::photo::Photo;
use rankwise::prelude::*;

/// Gradients, a grid and a letter F, which show any stretching or mirroring.
pub fn draw() -> Photo {
    let mut card = Photo::from_fn([360, 480, 3], |[y, x, channel]| {
        [x * 255 / 480, y * 255 / 360, 160][channel] as u8
    });
    card.slice_mut(t![20::40]).fill(40);
    card.slice_mut(t![.., 20::40]).fill(40);
    card.slice_mut(t![40..320, 60..110]).fill(255);
    card.slice_mut(t![40..90, 60..260]).fill(255);
    card.slice_mut(t![150..200, 60..210]).fill(255);
    card
}
