use rankwise::prelude::*;

fn main() {
    let x = Tensor::from([1.0_f32, 2.0]);
    let y = &x * Tensor::from([3_u8, 4]).cast::<f32>();
    assert_eq!(y.to_vec(), [3.0, 8.0]);
}
