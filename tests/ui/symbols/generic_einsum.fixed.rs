use rankwise::prelude::*;

fn lagged<M: Extent, N: Extent>(a: View<f32, shape![type M, type N]>) -> usize {
    einsum!(a.slice(t![:, 1:]), a.slice(t![:, :-1]), "i t, j t -> i j").len()
}

fn main() {
    assert_eq!(lagged(Tensor::zeros(shape![2, 3]).view()), 4);
}
