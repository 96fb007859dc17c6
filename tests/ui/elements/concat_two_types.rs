use rankwise::prelude::*;

fn main() {
    let (a, b) = (Tensor::from([1.0_f32]), Tensor::from([2_u8]));
    let both = concat(0, (&a, &b));
    assert_eq!(both.to_vec(), [1.0, 2.0]);
}
