use rankwise::prelude::*;

fn centred<const N: usize>(x: View<f64, shape![2, N]>) -> Tensor<f64, shape![2, N]> {
    x - x.mean_axis(Axis::<1>)
}

fn main() {
    let x = Tensor::from([[1.0, 3.0], [2.0, 6.0]]);
    assert_eq!(centred(x.view()).to_vec(), [-1.0, 1.0, -2.0, 2.0]);
}
