use rankwise::prelude::*;

fn main() {
    let mut x = Tensor::from([0, 1, 2, 3]);
    let front = x.slice(t![..-1]);
    x.slice_mut(t![1..]).assign(&front);
    assert_eq!(x.to_vec(), [0, 0, 1, 2]);
}
