use rankwise::prelude::*;

fn main() {
    let mut x = Tensor::from([1, 2, 3, 4]);
    let mut x = x.disjoint_slices();
    let mut front = x.slice_mut(t![..2]);
    let back = x.slice_mut(t![2..]);
    front.fill(back[[0]]);
    assert_eq!(front[[0]], 3);
}
