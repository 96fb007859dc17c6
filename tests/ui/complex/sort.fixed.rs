use num_complex::Complex32;
use rankwise::prelude::*;

fn main() {
    let z = Tensor::from([Complex32::new(3.0, 4.0), Complex32::ONE]);
    let order = z.real().argsort(0);
    assert_eq!(order.to_vec(), [1, 0]);
}
