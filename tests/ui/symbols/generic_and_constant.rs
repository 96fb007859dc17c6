use rankwise::prelude::*;

fn biased<N: Extent>(u: View<f32, shape![type N]>) -> f32 {
    (u + Tensor::from([1.0; 4])).sum()
}

fn main() {}
