use rankwise::prelude::*;

fn scale<T: Copy + std::ops::Mul<Output = T>>(x: &mut Tensor1<T>, by: T) {
    *x *= by;
}

fn main() {
    let mut x = Tensor1::full([1], 3);
    scale(&mut x, 2);
    assert_eq!(x.to_vec(), [6]);
}
