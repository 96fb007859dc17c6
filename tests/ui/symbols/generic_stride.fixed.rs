use rankwise::prelude::*;

fn shortcut<C: Extent, H: Extent, W: Extent>(x: View<f32, shape![1, type C, type H, type W]>) -> usize {
    let padded = x.pad(pad![0, 0, 1, 1], PadMode::Edge);
    let pooled = reduce!(padded.sliding_windows(windows![..., 3;2, 3;2]), "b c h w i j -> b c h w", max);
    (pooled + x.slice(t![..., ::2, ::2])).len()
}

fn main() {
    assert_eq!(shortcut(Tensor::zeros(shape![1, 1, 5, 4]).view()), 6);
}
