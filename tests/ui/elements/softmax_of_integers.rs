use rankwise::prelude::*;

fn main() {
    let x = Tensor::from([1_i32, 2]);
    let y = x.softmax(0);
    assert_eq!(y.extents(), [2]);
}
