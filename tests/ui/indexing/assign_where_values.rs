use rankwise::prelude::*;

fn main() {
    let mut x = Tensor::from([[0, 0], [0, 0]]);
    x.assign_where(&Tensor::from([true, false]), Tensor::from([1, 2, 3]));
    assert_eq!(x.to_vec(), [1, 2, 0, 0]);
}
