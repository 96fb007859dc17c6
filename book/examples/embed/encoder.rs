use super::model::{Layer, Linear, Model, Norm};
use rankwise::prelude::*;

axis_names!(pub Batch, pub Seq, Key, Head);
pub type Tokens = Tensor<i64, shape![Batch: _, Seq: _]>;
type States<D> = Tensor<f32, shape![Batch: _, Seq: _, type D]>;
type Heads<const H: usize> = Tensor<f32, shape![Batch: _, Head: H, Seq: _, _]>;
type Mask = Tensor<f32, shape![Batch: _, Key: _]>;

impl<In: Dim, Out: Dim> Linear<In, Out> {
    fn apply(&self, x: &States<In>) -> States<Out> {
        x.matmul(&self.weight.transpose()) + &self.bias
    }
}

impl<const W: usize> Norm<W> {
    fn apply(&self, x: States<Const<W>>) -> States<Const<W>> {
        let last = Keep(Axis::<-1>);
        let (mean, variance) = (x.mean_axis(last), x.var_axis(last, 0));
        let factor = variance.map(|variance| (variance + 1e-12).sqrt().recip());
        zip((&x, &mean, &factor, &self.scale, &self.bias))
            .map(|(x, mean, factor, scale, bias)| (x - mean) * factor * scale + bias)
    }
}

impl<const W: usize, const H: usize> Layer<W, H> {
    fn attend(&self, x: &States<Const<W>>, mask: &Mask) -> States<Const<W>> {
        let [q, k, v]: [Heads<H>; 3] = [&self.query, &self.key, &self.value]
            .map(|linear| rearrange!(linear.apply(x), "b s (h d) -> b Head: h s d", h = { H }));
        let (k, v) = (k.rename(Seq, Key), v.rename(Seq, Key));
        let q = q / ((W / H) as f32).sqrt();
        let scores = einsum!(q, k, "b h s d, b h t d -> b h s t");
        let weights = (scores + mask.slice(t![.., None, None, ..])).softmax(Key);
        let mixed = rearrange!(weights.matmul(&v), "b h s d -> b s (h d)");
        self.merge.apply(&mixed.into_shape())
    }

    fn apply(&self, x: States<Const<W>>, mask: &Mask) -> States<Const<W>> {
        let x = self.attention_norm.apply(self.attend(&x, mask) + &x);
        let hidden = self.up.apply(&x).gelu();
        self.output_norm.apply(self.down.apply(&hidden) + &x)
    }
}

impl<const W: usize, const H: usize> Model<W, H> {
    /// A vector of length 1 for each sentence. `present` is 0 where `ids` is only padding.
    pub fn embed(&self, ids: &Tokens, present: &Tokens) -> Tensor<f32, shape![Batch: _, W]> {
        let mask: Mask = present.map(|p| (p as f32).ln()).rename(Seq, Key);
        let positions = self.positions.slice(t![..ids.extent(Seq)]);
        let x = self.words.gather(Axis::<0>, ids) + positions + self.segments.slice(t![0]);
        let x = self.norm.apply(x);
        let x = self.layers.iter().fold(x, |x, layer| layer.apply(x, &mask));
        let sums = einsum!(x, present.cast::<f32>(), "b s w, b s -> b w");
        let squares = (&sums * &sums).sum_axis(Keep(Axis::<-1>));
        sums / squares.map(f32::sqrt)
    }
}
