use rankwise::prelude::*;

fn lagged<M: Extent, N: Extent>(a: View<f32, shape![type M, type N]>) -> usize {
    einsum!(a.slice(t![:, 1:]), a, "i t, j t -> i j").len()
}

fn main() {}
