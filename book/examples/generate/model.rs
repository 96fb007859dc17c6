//! The weights of a GPT-2, whose types carry its width and its number of heads.

use super::matrix::Matrix;
use rankwise::prelude::*;

pub struct Linear<In: Dim, Out: Dim> {
    pub weight: Matrix<Out, In>,
    pub bias: Tensor<f32, (Out,)>,
}

pub struct Norm<const WIDTH: usize> {
    pub scale: Tensor<f32, shape![WIDTH]>,
    pub bias: Tensor<f32, shape![WIDTH]>,
}

pub struct Layer<const WIDTH: usize, const HEADS: usize> {
    pub attention_norm: Norm<WIDTH>,
    pub query: Linear<Const<WIDTH>, Const<WIDTH>>,
    pub key: Linear<Const<WIDTH>, Const<WIDTH>>,
    pub value: Linear<Const<WIDTH>, Const<WIDTH>>,
    pub merge: Linear<Const<WIDTH>, Const<WIDTH>>,
    pub hidden_norm: Norm<WIDTH>,
    pub up: Linear<Const<WIDTH>, usize>,
    pub down: Linear<usize, Const<WIDTH>>,
}

pub struct Model<const WIDTH: usize, const HEADS: usize> {
    /// The vector of each token, which also scores the next one.
    pub words: Matrix<usize, Const<WIDTH>>,
    pub positions: Tensor<f32, shape![_, WIDTH]>,
    pub layers: Vec<Layer<WIDTH, HEADS>>,
    pub norm: Norm<WIDTH>,
}
