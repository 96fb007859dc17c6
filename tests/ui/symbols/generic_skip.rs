use rankwise::prelude::*;

fn skip<N: Extent>(u: View<f32, shape![type N]>) -> usize {
    let coarse = reduce!(u, "(n 2) -> n", max);
    (repeat!(coarse, "n -> (n 2)") + u).len()
}

fn main() {}
