//! One step of a GPT-2, which reads `S` new tokens after `P` past ones.

use super::model::{Layer, Linear, Model, Norm};
use rankwise::{Error, prelude::*};

// ANCHOR: recipe
axis_names!(pub Seq, pub Key, pub Head, pub P, pub S);
pub type Tokens = Tensor<u32, shape![Seq: dyn S]>;
type States<D> = Tensor<f32, shape![Seq: dyn S, type D]>;
type Past<const H: usize> = Tensor<f32, shape![Head: H, Key: dyn P, _]>;

/// The keys and the values of the past tokens, for each layer.
pub struct Cache<const H: usize>(Vec<[Past<H>; 2]>);

impl<const W: usize, const H: usize> Layer<W, H> {
    fn attend(&self, x: &States<Const<W>>, past: &mut [Past<H>; 2]) -> States<Const<W>> {
        let [q, k, v] = [&self.query, &self.key, &self.value]
            .map(|linear| rearrange!(linear.apply(x), "s (h d) -> Head: h s d", h = { H }));
        let keys = concat(Key, (&past[0], k.rename(Seq, Key)));
        let values = concat(Key, (&past[1], v.rename(Seq, Key)));

        let mask = Tensor::<f32, _>::causal_mask((x.dim(Seq), keys.dim(Key)));
        let scores = einsum!(q, keys, "h s d, h t d -> h s t") / ((W / H) as f32).sqrt() + mask;
        let mixed = scores.softmax(Key).matmul(&values);

        // For the next step, these `P + S` tokens are the past.
        *past = [keys.rebind(Key), values.rebind(Key)];
        self.merge
            .apply(&rearrange!(mixed, "h s d -> s (h d)").into_shape())
    }
}
// ANCHOR_END: recipe

impl<const W: usize, const H: usize> Layer<W, H> {
    fn apply(&self, x: States<Const<W>>, past: &mut [Past<H>; 2]) -> States<Const<W>> {
        let x = self.attend(&self.attention_norm.apply(&x), past) + &x;
        let hidden = self.up.apply(&self.hidden_norm.apply(&x));
        // GPT-2 was trained with this approximation of `gelu`.
        let gate = hidden
            .map(|x| 1.595_769 * (x + 0.044_715 * x * x * x))
            .sigmoid();
        self.down.apply(&(gate * hidden)) + &x
    }
}

impl<In: Dim, Out: Dim> Linear<In, Out> {
    fn apply(&self, x: &States<In>) -> States<Out> {
        self.weight.apply(x) + &self.bias
    }
}

impl<const W: usize> Norm<W> {
    fn apply(&self, x: &States<Const<W>>) -> States<Const<W>> {
        let last = Keep(Axis::<-1>);
        let deviation = (x.var_axis(last, 0) + 1e-5).sqrt();
        (x - x.mean_axis(last)) / deviation * &self.scale + &self.bias
    }
}

impl<const W: usize, const H: usize> Model<W, H> {
    pub fn empty_cache(&self) -> Cache<H> {
        let empty = |_| [(); 2].map(|()| Past::zeros([H, 0, W / H]));
        Cache(self.layers.iter().map(empty).collect())
    }

    /// The score of each token to follow `ids`, which are added to the cache. It fails if there are
    /// no `ids`, one is unknown, or the model has no more positions.
    pub fn step(&self, ids: &Tokens, cache: &mut Cache<H>) -> Result<Tensor1<f32>, Error> {
        let first = cache.0.first().map_or(0, |[keys, _]| keys.extent(Key));
        let mut x =
            self.words.rows(ids)? + self.positions.try_slice(t![first..first + ids.len()])?;
        for (layer, past) in self.layers.iter().zip(&mut cache.0) {
            x = layer.apply(x, past);
        }
        let x = self.norm.apply(&x);
        let scores = self.words.apply(&x.try_slice(t![None, -1])?);
        Ok(scores.slice(t![0]).to_tensor())
    }
}
