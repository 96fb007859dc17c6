use rankwise::prelude::*;
use rankwise::layouts::{Nchw, Nhwc};

fn model(input: View<f32, Nchw>) -> usize {
    input.extents()[1]
}

fn main() {
    let frames = Tensor::<f32, Nhwc>::zeros([1, 4, 4, 3]);
    assert_eq!(model(frames.view()), 3);
}
