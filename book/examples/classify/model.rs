//! The weights of a ResNet with two convolutions in each block. Its types carry the channels.

use rankwise::prelude::*;

/// Filters of `K` by `K`, with the batch normalization that follows them folded in.
pub struct Conv<const IN: usize, const OUT: usize, const K: usize> {
    pub filters: Tensor<f32, shape![OUT, IN, K, K]>,
    pub bias: Tensor<f32, shape![OUT, 1, 1]>,
}

/// A block that keeps the size and the channels.
pub struct Block<const C: usize> {
    pub first: Conv<C, C, 3>,
    pub second: Conv<C, C, 3>,
}

/// A block that halves the height and the width, and the blocks after it.
pub struct Stage<const IN: usize, const OUT: usize> {
    pub first: Conv<IN, OUT, 3>,
    pub second: Conv<OUT, OUT, 3>,
    pub shortcut: Conv<IN, OUT, 1>,
    pub blocks: Vec<Block<OUT>>,
}

pub struct Model<const A: usize, const B: usize, const C: usize, const D: usize> {
    pub stem: Conv<3, A, 7>,
    pub blocks: Vec<Block<A>>,
    pub stages: (Stage<A, B>, Stage<B, C>, Stage<C, D>),
    pub weight: Tensor<f32, shape![_, D]>,
    pub bias: Tensor1<f32>,
}
