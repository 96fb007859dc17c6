use rankwise::prelude::*;

fn main() {
    let mut x = Tensor::from([0, 0, 0]);
    x.scatter(Axis::<0>, &Tensor::from([0, 2]), Tensor::from([1, 2, 3]));
    assert_eq!(x.to_vec(), [1, 0, 2]);
}
