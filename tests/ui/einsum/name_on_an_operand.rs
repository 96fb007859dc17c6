use rankwise::prelude::*;

axis_names!(Row);

fn main() {
    let a = Tensor::from([[1, 2], [3, 4]]);
    let y = einsum!(a, "Row: i j -> i");
    assert_eq!(y.extent(Row), 2);
}
