use rankwise::prelude::*;

fn squares<T: Copy + std::ops::Mul<Output = T>>(x: View1<T>) -> Tensor1<T> {
    x * x
}

fn main() {
    assert_eq!(squares(Tensor1::full([1], 3).view()).to_vec(), [9]);
}
