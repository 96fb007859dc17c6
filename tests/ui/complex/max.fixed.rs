use num_complex::Complex32;
use rankwise::prelude::*;

fn main() {
    let z = Tensor::from([Complex32::new(3.0, 4.0), Complex32::ONE]);
    let largest = z.map(|z| z.norm()).max();
    assert_eq!(largest, 5.0);
}
