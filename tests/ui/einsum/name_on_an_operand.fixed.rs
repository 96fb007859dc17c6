use rankwise::prelude::*;

axis_names!(Row);

fn main() {
    let a = Tensor::from([[1, 2], [3, 4]]);
    let y = einsum!(a, "i j -> Row: i");
    assert_eq!(y.extent(Row), 2);
}
