//! The patches of a vision transformer, and the shifted windows of a Swin transformer and back.

#[cfg(test)]
mod tests;

use rankwise::prelude::*;

// ANCHOR: recipe
type Images = Tensor<f32, shape![_, 3, 224, 224]>;
type Features = Tensor<f32, shape![_, 56, 56, 96]>;
type Windows = Tensor<f32, shape![_, 49, 96]>;

fn patches(images: &Images) -> Tensor<f32, shape![_, 196, 768]> {
    rearrange!(images, "b c (h p) (w q) -> b (h w) (c p q)", p = 16, q = 16)
}

fn to_windows(features: &Features) -> Windows {
    let shifted = features.roll(1, -3).roll(2, -3);
    rearrange!(shifted, "b (h p) (w q) c -> (b h w) (p q) c", p = 7, q = 7)
}

fn from_windows(windows: &Windows) -> Features {
    let shifted = rearrange!(
        windows,
        "(b h w) (p q) c -> b (h p) (w q) c",
        h = 8,
        w = 8,
        p = 7
    );
    shifted.roll(1, 3).roll(2, 3)
}
// ANCHOR_END: recipe

fn main() {
    let images = Images::from_fn([2, 3, 224, 224], |[_, _, y, x]| (y + x) as f32);
    let patches = patches(&images);
    println!(
        "images {:?} -> patches {:?}",
        images.extents(),
        patches.extents()
    );
    let means = reduce!(patches.slice(t![0]), "(h w) pixels -> h w", mean, h = 14);
    println!(
        "the means of the top left patches:\n{}",
        means.slice(t![..3, ..4])
    );

    let features = Features::from_fn([2, 56, 56, 96], |[_, y, x, _]| (100 * y + x) as f32);
    let windows = to_windows(&features);
    println!(
        "features {:?} -> windows {:?}",
        features.extents(),
        windows.extents()
    );
    let corner = rearrange!(windows.slice(t![-1, .., 0]), "(p q) -> p q", p = 7);
    println!("the last window wraps around (100 * row + column):\n{corner}");
    println!(
        "and back, unchanged: {}",
        from_windows(&windows) == features
    );
}
