use rankwise::prelude::*;

fn main() {
    let x = Tensor::from([[1, 2], [3, 4], [5, 6]]);
    let rows = x.select(&Tensor::from([true, false]));
    assert_eq!(rows.to_vec(), [1, 2]);
}
