use rankwise::prelude::*;

fn main() {
    let x = Tensor::from([1, 2]);
    let rows = x.broadcast(shape![3, 2]);
    rows.fill(7);
    assert_eq!(rows.to_vec(), [7; 6]);
}
