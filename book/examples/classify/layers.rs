//! The layers of a ResNet, for an image of any height and width.

use super::model::{Block, Conv, Model, Stage};
use rankwise::prelude::*;

const ZEROS: PadMode<f32> = PadMode::Constant(0.0);

// ANCHOR: recipe
type Maps<const C: usize, H, W> = Tensor<f32, shape![C, type H, type W]>;
type Halved<const C: usize, H, W> = Tensor<f32, shape![C, type (H + 1) / 2, type (W + 1) / 2]>;

fn convolve<const IN: usize, const OUT: usize, const K: usize, H: Extent, W: Extent>(
    patches: View<f32, shape![IN, type H, type W, K, K]>,
    conv: &Conv<IN, OUT, K>,
) -> Maps<OUT, H, W> {
    einsum!(patches, conv.filters, "c h w i j, o c i j -> o h w") + &conv.bias
}

fn same_size<const C: usize, H: Extent, W: Extent>(
    x: &Maps<C, H, W>,
    conv: &Conv<C, C, 3>,
) -> Maps<C, H, W> {
    let padded = x.pad(pad![0, 1, 1], ZEROS);
    convolve(padded.sliding_windows(windows![_, 3, 3]), conv)
}

fn block<const C: usize, H: Extent, W: Extent>(
    x: Maps<C, H, W>,
    block: &Block<C>,
) -> Maps<C, H, W> {
    let hidden = relu(same_size(&x, &block.first));
    relu(same_size(&hidden, &block.second) + &x)
}

fn stage<const IN: usize, const OUT: usize, H: Extent, W: Extent>(
    x: &Maps<IN, H, W>,
    stage: &Stage<IN, OUT>,
) -> Halved<OUT, H, W> {
    let framed = x.pad(pad![0, 1, 1], ZEROS);
    let hidden = relu(convolve(
        framed.sliding_windows(windows![_, 3;2, 3;2]),
        &stage.first,
    ));
    let shortcut = convolve(x.slice(t![.., ::2, ::2, None, None]), &stage.shortcut);
    let x = relu(same_size(&hidden, &stage.second) + shortcut);
    stage.blocks.iter().fold(x, block)
}
// ANCHOR_END: recipe

fn stem<const C: usize, H: Extent, W: Extent>(
    image: &Maps<3, H, W>,
    conv: &Conv<3, C, 7>,
) -> Halved<C, H, W> {
    let padded = image.pad(pad![0, 3, 3], ZEROS);
    relu(convolve(
        padded.sliding_windows(windows![_, 7;2, 7;2]),
        conv,
    ))
}

fn max_pool<const C: usize, H: Extent, W: Extent>(x: &Maps<C, H, W>) -> Halved<C, H, W> {
    let padded = x.pad(pad![0, 1, 1], PadMode::Edge);
    reduce!(
        padded.sliding_windows(windows![_, 3;2, 3;2]),
        "c h w i j -> c h w",
        max
    )
}

fn relu<S: Shape>(mut x: Tensor<f32, S>) -> Tensor<f32, S> {
    x.map_in_place(|x| x.max(0.0));
    x
}

/// The score of each class.
pub fn logits<
    const A: usize,
    const B: usize,
    const C: usize,
    const D: usize,
    H: Extent,
    W: Extent,
>(
    image: &Maps<3, H, W>,
    model: &Model<A, B, C, D>,
) -> Tensor1<f32> {
    let x = max_pool(&stem(image, &model.stem));
    let x = model.blocks.iter().fold(x, block);
    let x = stage(&x, &model.stages.0);
    let x = stage(&x, &model.stages.1);
    let x = stage(&x, &model.stages.2);
    model.weight.matmul(&reduce!(x, "c h w -> c", mean)) + &model.bias
}
