use rankwise::prelude::*;

fn gram<M: Extent, N: Extent>(a: View<f32, shape![type M, type N]>) -> usize {
    a.matmul(&a.transpose()).len()
}

fn main() {
    assert_eq!(gram(Tensor::zeros(shape![2, 3]).view()), 4);
}
