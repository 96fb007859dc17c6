use rankwise::prelude::*;

fn main() {
    let a = Tensor::from([[1_i32, 2], [3, 4]]);
    let y = a.matmul(&a);
    assert_eq!(y.extents(), [2, 2]);
}
