use rankwise::prelude::*;

fn rows<S: Shape>(x: View<f32, S>) -> usize {
    rearrange!(x, "... d -> (...) d").extent(0)
}

fn main() {
    assert_eq!(rows(Tensor::zeros(shape![2, 3, 4]).view()), 6);
}
