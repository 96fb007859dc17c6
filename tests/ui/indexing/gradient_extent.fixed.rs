use rankwise::prelude::*;

fn main() {
    let dx = rankwise::grad::slice(shape![4], t![1..], &Tensor::from([1, 2, 3]));
    assert_eq!(dx.to_vec(), [0, 1, 2, 3]);
}
