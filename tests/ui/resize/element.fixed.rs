use rankwise::{Filter, prelude::*};

fn main() {
    let x = Tensor::full(shape![4, 4], 1_i64);
    let y = x.cast::<f32>().resize(size![2, 2], Filter::Bilinear);
    assert_eq!(y.extents(), [2, 2]);
}
