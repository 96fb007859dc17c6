use rankwise::prelude::*;

fn main() {
    let mut x = Tensor::from([0, 1, 2, 3]);
    x.copy_within(t![..], t![1..]);
    assert_eq!(x.to_vec(), [0, 0, 1, 2]);
}
