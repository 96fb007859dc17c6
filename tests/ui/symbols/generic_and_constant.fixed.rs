use rankwise::prelude::*;

fn biased<N: Extent>(u: View<f32, shape![type N]>) -> f32 {
    (u + Tensor::from([1.0; 4]).erase()).sum()
}

fn main() {
    assert_eq!(biased(Tensor::from([1.0, 2.0, 4.0, 8.0]).view()), 19.0);
}
