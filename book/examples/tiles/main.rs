//! Filters a large image one overlapping tile at a time, and stitches the results with no seam.

#[cfg(test)]
mod tests;

use rankwise::prelude::*;

// ANCHOR: recipe
/// The brightest pixel of each 5×5 window, which is 2 pixels less on each side.
fn dilate(image: View2<u8>) -> Tensor2<u8> {
    let windows = image.windows(0, 5, 1).windows(1, 5, 1);
    reduce!(windows, "y x dy dx -> y x", max)
}

fn dilate_in_tiles(image: View2<u8>) -> Tensor2<u8> {
    let mut stitched = Tensor::zeros(image.shape());
    for (origin, mut part) in stitched.view_mut().tiles([256, 256]) {
        let (height, width) = part.shape();
        let corner = origin.map(|at| at as isize - 2);
        let tile = image.crop_padded(corner, size![height + 4, width + 4], PadMode::Reflect);
        part.assign(dilate(tile.view()));
    }
    stitched
}
// ANCHOR_END: recipe

fn main() {
    let stars = Tensor2::from_fn([3000, 4000], |[y, x]| u8::from((y * y + 31 * x) % 997 == 0));
    let stitched = dilate_in_tiles(stars.view());
    let whole = dilate(stars.pad(pad![2, 2], PadMode::Reflect).view());
    println!(
        "{:?} in {} tiles",
        stars.extents(),
        stars.tiles([256, 256]).len()
    );
    println!("{} bright pixels grow to {}", stars.sum(), stitched.sum());
    println!(
        "pixels that differ from one pass over it all: {}",
        stitched.not_equal(whole).sum()
    );
}
