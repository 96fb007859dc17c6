//! Turns a batch of token vectors into one unit vector for each sentence, leaving out the padding.

#[cfg(test)]
mod tests;

use rankwise::prelude::*;

// ANCHOR: recipe
axis_names!(Batch, Seq);
type Tokens = shape![Batch: _, Seq: _, 384];
type Mask = shape![Batch: _, Seq: _];

fn pool(tokens: View<f32, Tokens>, mask: View<i64, Mask>) -> Tensor<f32, shape![Batch: _, 384]> {
    let weights = mask.insert_axis(Axis::<-1>).cast::<f32>();
    let counts = weights.sum_axis(Seq).map(|count| count.max(1.0));
    let mean = (tokens * &weights).sum_axis(Seq) / counts;
    let squares = (&mean * &mean).sum_axis(Keep(Axis::<-1>));
    mean / squares.map(|sum| sum.sqrt().max(1e-12))
}
// ANCHOR_END: recipe

fn main() -> Result<(), rankwise::Error> {
    // The first two sentences share three words. Word 0 is padding.
    let words = Tensor::from([[7, 3, 9, 0, 0], [7, 3, 9, 4, 0], [5, 8, 2, 6, 1]]);
    let table = Tensor::from_fn(shape![10, 384], |[word, i]| ((word * i) as f32 + 1.0).sin());
    let (tokens, mask) = (table.gather(Axis::<0>, &words), words.not_equal(0).cast());

    let sentences = pool(
        tokens.view().try_into_shape()?,
        mask.view().try_into_shape()?,
    );
    println!("{:?} pools to {:?}", tokens.extents(), sentences.shape());
    let similarity = (&sentences * sentences.slice(t![0])).sum_axis(Axis::<-1>);
    println!("cosine similarity to the first sentence: {similarity:.3}");
    Ok(())
}
