use rankwise::prelude::*;

fn main() {
    let x = Tensor::from([1_i32, 2]);
    let y = x.cast::<f32>().softmax(0);
    assert_eq!(y.extents(), [2]);
}
