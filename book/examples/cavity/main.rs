//! A lid slides over a box of fluid, and drives an eddy in it. The flow goes to `cavity.png`.
//!
//! `cargo run --release --example cavity [ROWS [COLUMNS]]`

mod flow;
mod picture;
#[cfg(test)]
mod tests;

use flow::Flow;
use image::RgbImage;
use rankwise::prelude::*;
use std::{error::Error, ops::RangeInclusive, process::ExitCode};

const PICTURE: &str = "cavity.png";
/// A grid needs an inner point, and the largest already takes days.
const SIDES: RangeInclusive<usize> = 3..=2049;
/// The eddy has nearly settled when the lid has moved this many times its own length.
const SECONDS: usize = 10;

axis_names!(H, W);

fn at_rest(rows: usize, columns: usize) -> Flow<impl Extent, impl Extent> {
    Flow::new(Tensor2::zeros([rows, columns]).into_shape::<shape![dyn H, dyn W]>())
}

/// The rows and the columns of the grid.
fn sides(arguments: &[String]) -> Result<[usize; 2], String> {
    let side = |what: &str, text: &str| {
        let (least, most) = SIDES.into_inner();
        (text.parse().ok().filter(|side| SIDES.contains(side))).ok_or_else(|| {
            format!("the number of {what} must be from {least} to {most}, and is `{text}`")
        })
    };
    match arguments {
        [] => Ok([65, 65]),
        [both] => side("rows", both).map(|side| [side, side]),
        [rows, columns] => Ok([side("rows", rows)?, side("columns", columns)?]),
        _ => Err("usage: cavity [ROWS [COLUMNS]]".into()),
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let [rows, columns] = sides(&Vec::from_iter(std::env::args().skip(1)))?;
    let mut flow = at_rest(rows, columns);
    let steps = flow.dt.recip().ceil() as usize;
    println!("{rows} by {columns} points, {} steps", SECONDS * steps);
    for second in 1..=SECONDS {
        (0..steps).for_each(|_| flow.step());
        println!(
            "second {second:>2} of {SECONDS}: the fastest backflow is {:.4}",
            -flow.u.min()
        );
    }
    RgbImage::try_from(picture::draw(&flow))?.save(PICTURE)?;
    println!("wrote {PICTURE}");
    Ok(())
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("cavity: {error}");
            ExitCode::FAILURE
        }
    }
}
