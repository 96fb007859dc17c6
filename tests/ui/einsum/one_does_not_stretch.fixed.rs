use rankwise::prelude::*;

fn main() {
    let a = Tensor::<f32, _>::zeros(shape![2, 3]);
    let b = Tensor::<f32, _>::zeros(shape![1, 3]);
    let y = einsum!(a, b.slice(t![0]), "i j, j -> i");
    assert_eq!(y.extents(), [2]);
}
