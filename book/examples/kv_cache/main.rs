//! The key cache of a decoder with rotary positions: 8 heads of 64 features, for up to 128 tokens.

#[cfg(test)]
mod tests;

use rankwise::{Error, prelude::*};

// ANCHOR: recipe
type Heads = Tensor<f32, shape![8, 64]>;

fn rotate(x: &Heads, position: usize) -> Heads {
    let angle = |[i]: [usize; 1]| position as f32 / 10_000_f32.powf((i % 32) as f32 / 32.0);
    let angles = Tensor::from_fn(shape![64], angle);
    let turned = concat(Axis::<1>, (-x.slice(t![.., 32..]), x.slice(t![.., ..32])));
    x * angles.map(f32::cos) + turned * angles.map(f32::sin)
}

#[derive(Default)]
struct Cache {
    keys: Tensor<f32, shape![8, 128, 64]>,
    len: usize,
}

impl Cache {
    /// Fails when the cache is full.
    fn append(&mut self, key: &Heads) -> Result<(), Error> {
        let mut slot = self.keys.try_slice_mut(t![.., self.len])?;
        slot.assign(rotate(key, self.len));
        self.len += 1;
        Ok(())
    }

    /// How well the next token's query matches each key so far.
    fn scores(&self, query: &Heads) -> Tensor<f32, shape![8, _]> {
        let (prefix, query) = (self.keys.slice(t![.., ..self.len]), rotate(query, self.len));
        (prefix * query.slice(t![.., None])).sum_axis(Axis::<-1>) / 8.0
    }
}
// ANCHOR_END: recipe

fn main() -> Result<(), Error> {
    let token = Heads::from_fn(shape![8, 64], |[head, i]| ((head + 3 * i) as f32).sin());
    let mut cache = Cache::default();
    println!("one token over and over: the nearer a key, the higher its score in head 0");
    for _ in 0..6 {
        cache.append(&token)?;
        println!("{:.2}", cache.scores(&token).slice(t![0]));
    }
    Ok(())
}
