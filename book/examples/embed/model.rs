//! The weights of a BERT model, whose types carry its width and its number of heads.

use rankwise::prelude::*;

pub struct Linear<In: Dim, Out: Dim> {
    pub weight: Tensor<f32, (Out, In)>,
    pub bias: Tensor<f32, (Out,)>,
}

pub struct Norm<const WIDTH: usize> {
    pub scale: Tensor<f32, shape![WIDTH]>,
    pub bias: Tensor<f32, shape![WIDTH]>,
}

pub struct Layer<const WIDTH: usize, const HEADS: usize> {
    pub query: Linear<Const<WIDTH>, Const<WIDTH>>,
    pub key: Linear<Const<WIDTH>, Const<WIDTH>>,
    pub value: Linear<Const<WIDTH>, Const<WIDTH>>,
    pub merge: Linear<Const<WIDTH>, Const<WIDTH>>,
    pub attention_norm: Norm<WIDTH>,
    pub up: Linear<Const<WIDTH>, usize>,
    pub down: Linear<usize, Const<WIDTH>>,
    pub output_norm: Norm<WIDTH>,
}

pub struct Model<const WIDTH: usize, const HEADS: usize> {
    pub words: Tensor<f32, shape![_, WIDTH]>,
    pub positions: Tensor<f32, shape![_, WIDTH]>,
    pub segments: Tensor<f32, shape![_, WIDTH]>,
    pub norm: Norm<WIDTH>,
    pub layers: Vec<Layer<WIDTH, HEADS>>,
}
