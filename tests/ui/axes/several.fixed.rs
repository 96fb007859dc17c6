use rankwise::prelude::*;

fn main() {
    let x = Tensor::from([[[1_i32, 2], [3, 4]]]);
    let sums = reduce!(x, "a b c -> c", sum);
    assert_eq!(sums.to_vec(), [4, 6]);
}
