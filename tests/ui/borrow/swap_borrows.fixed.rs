use rankwise::prelude::*;

fn main() {
    let (mut a, mut b) = (Tensor::from([1]), Tensor::from([2]));
    std::mem::swap(&mut a, &mut b);
    assert_eq!(a.to_vec(), [2]);
}
