use rankwise::prelude::*;

fn steps<N: Extent>(u: View<f32, shape![type N]>) -> Tensor<f32, shape![type N - 2]> {
    u.slice(t![1:]) - u.slice(t![:-1])
}

fn main() {}
