use rankwise::prelude::*;

fn slope<N: Extent>(u: View<f32, shape![type N]>) -> Tensor<f32, shape![type N - 2]> {
    u.slice(t![2:]) - u.slice(t![:-2])
}

fn main() {
    assert_eq!(slope(Tensor::from([1.0, 2.0, 4.0, 8.0]).view()).to_vec(), [3.0, 6.0]);
}
