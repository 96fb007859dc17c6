use rankwise::prelude::*;

fn main() {
    let (a, b) = (Tensor::from([1.0_f32, 2.0]), Tensor::from([3.0_f64, 4.0]));
    let y = a.matmul(&b.cast::<f32>());
    assert_eq!(y.to_vec(), [11.0]);
}
