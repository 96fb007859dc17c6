use rankwise::{Filter, prelude::*};

fn main() {
    let x = Tensor::full(shape![4, 4], 1_i64);
    let y = x.resize(size![2, 2], Filter::Bilinear);
}
