use rankwise::prelude::*;

fn main() {
    let x = Tensor::from([1, 2, 3]);
    let tail = x.slice(t![1..]);
    assert_eq!(tail.to_vec(), [2, 3]);
}
