use rankwise::prelude::*;

fn main() {
    let x = Tensor::from([[[1_i32, 2], [3, 4]]]);
    let sums = x.sum_axis((0, 1));
    assert_eq!(sums.to_vec(), [4, 6]);
}
