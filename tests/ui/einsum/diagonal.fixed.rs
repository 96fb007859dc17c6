use rankwise::prelude::*;

fn main() {
    let a = Tensor::<f32, _>::zeros(shape![2, 3]);
    let y = einsum!(a.slice(t![.., ..2]), "i i -> i");
    assert_eq!(y.extents(), [2]);
}
