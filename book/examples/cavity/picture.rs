//! Draws a flow: its speed as a colour, and its streamlines in white.

use crate::flow::Flow;
use rankwise::{Filter, prelude::*};

const LONGER_SIDE: usize = 640;
const LINES: f32 = 16.0;

pub fn draw<H: Extent, W: Extent>(flow: &Flow<H, W>) -> Tensor<u8, shape![_, _, 3]> {
    let (rows, columns) = (flow.u.extent(0), flow.u.extent(1));
    let [height, width] =
        [rows, columns].map(|side| (side * LONGER_SIDE).div_ceil(rows.max(columns)));
    let enlarged = |field: Tensor<f64, shape![type H, type W]>| {
        field
            .cast::<f32>()
            .resize(size![height, width], Filter::Bilinear)
    };
    let speed = enlarged(zip((&flow.u, &flow.v)).map(|(u, v)| u.hypot(v).sqrt()));
    let stream = enlarged(flow.stream());

    // A line runs wherever the band differs from that of the pixel above or to the left. The root
    // puts more lines into the slow corners.
    let deepest = stream.map(f32::abs).max();
    let bands = stream.map(|x| ((x.abs() / deepest).sqrt() * LINES).floor());
    let shifted = bands.pad(pad![(1, 0), (1, 0)], PadMode::Edge);
    let is_line =
        bands.not_equal(shifted.slice(t![:-1, 1:])) | bands.not_equal(shifted.slice(t![1:, :-1]));

    // From dark blue at rest to orange at the lid's speed.
    let (slow, fast) = (
        Tensor::from([10.0, 20.0, 90.0]),
        Tensor::from([255.0, 150.0, 30.0]),
    );
    let mut pixels = (repeat!(speed, "y x -> y x 3") * (fast - &slow) + slow).cast::<u8>();
    pixels.assign_where(&is_line, 255);
    pixels
}
