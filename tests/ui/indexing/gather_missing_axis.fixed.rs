use rankwise::prelude::*;

fn main() {
    let x = Tensor::from([[1, 2], [3, 4]]);
    let picked = x.gather(Axis::<1>, &Tensor::from([1]));
    assert_eq!(picked.to_vec(), [2, 4]);
}
