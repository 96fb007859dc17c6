use rankwise::prelude::*;

fn main() {
    let a = Tensor::<f32, _>::zeros(shape![2, 3]);
    let b = Tensor::<f32, _>::zeros(shape![4, 3]);
    let y = einsum!(a, b, "ij,kj->ik");
    assert_eq!(y.extents(), [2, 4]);
}
