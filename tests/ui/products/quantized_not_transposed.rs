use rankwise::{Quantization, Quantized, prelude::*};

fn main() {
    let halves = Quantization::per_tensor(0.5, 0).unwrap();
    let weights = Quantized::new(Tensor::full(shape![4, 3], 2_i8), &halves).unwrap();
    let y = Tensor::full(shape![3], 1.0).matmul(&weights);
    assert_eq!(y.to_vec(), [3.0; 4]);
}
