use rankwise::prelude::*;

fn steps<N: Extent>(u: View<f32, shape![type N]>) -> Tensor<f32, shape![type N - 1]> {
    u.slice(t![1:]) - u.slice(t![:-1])
}

fn main() {
    assert_eq!(steps(Tensor::from([1.0, 2.0, 4.0, 8.0]).view()).len(), 3);
}
