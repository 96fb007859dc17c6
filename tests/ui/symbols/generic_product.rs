use rankwise::prelude::*;

fn gram<M: Extent, N: Extent>(a: View<f32, shape![type M, type N]>) -> usize {
    a.matmul(&a).len()
}

fn main() {}
