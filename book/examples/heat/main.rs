//! Heat spreads over a plate whose opposite edges are joined. The result goes to `heat.png`.

#[cfg(test)]
mod tests;

use image::RgbImage;
use rankwise::prelude::*;

// ANCHOR: recipe
type Plate<H, W> = Tensor<f32, shape![type H, type W]>;
type Halo<H, W> = Tensor<f32, shape![type H + 2, type W + 2]>;

fn halo_for<H: Extent, W: Extent>(plate: &Plate<H, W>) -> Halo<H, W> {
    let (height, width) = plate.shape();
    Tensor::zeros((height.plus(Const::<2>), width.plus(Const::<2>)))
}

fn step<H: Extent, W: Extent>(plate: &mut Plate<H, W>, halo: &mut Halo<H, W>) {
    plate.pad_into(halo, pad![1, 1], PadMode::Wrap);
    let (up, down) = (halo.slice(t![..-2, 1..-1]), halo.slice(t![2.., 1..-1]));
    let (left, right) = (halo.slice(t![1..-1, ..-2]), halo.slice(t![1..-1, 2..]));
    zip((up, down, left, right)).update(plate, |here, (up, down, left, right)| {
        *here += 0.2 * (up + down + left + right - 4.0 * *here);
    });
}
// ANCHOR_END: recipe

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut plate = Tensor::zeros(shape![512, 512]);
    let mut halo = halo_for(&plate);
    plate.slice_mut(t![..96, ..96]).fill(1.0);
    plate.slice_mut(t![280..320, 160..480]).fill(1.0);
    for steps in [1000, 2000, 3000] {
        (0..1000).for_each(|_| step(&mut plate, &mut halo));
        println!(
            "after {steps:>4} steps: peak {:.3}, total {:.0}",
            plate.max(),
            plate.sum()
        );
    }

    // From black through red and yellow to white. The cast saturates.
    let colours = repeat!(plate, "y x -> y x 3") * 3.0 - Tensor::from([0.0, 1.0, 2.0]);
    RgbImage::try_from((colours * 255.0).cast::<u8>())?.save("heat.png")?;
    println!("wrote heat.png");
    Ok(())
}
