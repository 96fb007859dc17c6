//! Picks the confident boxes out of a detector's quantized output, whose rank is known only at run
//! time.

#[cfg(test)]
mod tests;

use rankwise::{Error, Quantization, Quantized, prelude::*};

// ANCHOR: recipe
struct Detections {
    boxes: Tensor<f32, shape![_, 4]>,
    classes: Tensor1<usize>,
    scores: Tensor1<f32>,
}

fn detect(
    output: View<i8, DynRank>,
    scale: &Quantization<i8>,
    threshold: f32,
) -> Result<Detections, Error> {
    let output = output.try_into_shape::<shape![1, 84, 8400]>()?;
    let (boxes, scores) = (output.slice(t![0, ..4]), output.slice(t![0, 4..]));
    let best = Quantized::new(scores.max_axis(Axis::<0>), scale)?.dequantize();
    let keep = best.greater(threshold);
    Ok(Detections {
        boxes: Quantized::new(boxes.transpose().select(&keep), scale)?.dequantize(),
        classes: scores.transpose().select(&keep).argmax_axis(Axis::<1>),
        scores: best.select(&keep),
    })
}
// ANCHOR_END: recipe

/// What an inference runtime hands out: a buffer and its extents. It holds three objects.
fn run_model() -> (Vec<i8>, Vec<i64>) {
    let mut output = Tensor::full(shape![84, 8400], -120);
    for (anchor, class, score, place) in [
        (310, 0, 105, [-64, 0, -96, -32]),
        (4242, 16, 71, [32, 64, -64, -80]),
        (8399, 79, 12, [96, -96, -112, -112]),
    ] {
        output
            .slice_mut(t![..4, anchor])
            .assign(Tensor::from(place));
        output[[4 + class, anchor]] = score;
    }
    (output.into_vec(), vec![1, 84, 8400])
}

fn main() -> Result<(), Error> {
    let (buffer, extents) = run_model();
    let scale = Quantization::per_tensor(1.0 / 256.0, -128)?;
    let found = detect(View::from_slice(&buffer, &extents)?, &scale, 0.5)?;
    println!("{} of 8400 candidates pass", found.scores.len());
    println!("classes: {}", found.classes);
    println!("scores: {:.2}", found.scores);
    println!("boxes (x, y, width, height):\n{:.3}", found.boxes);
    Ok(())
}
