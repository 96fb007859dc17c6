use rankwise::prelude::*;

fn main() {
    let a = Tensor::<f32, _>::zeros(shape![2]);
    let b = Tensor::from([1_u8, 2]);
    let y = einsum!(a, b.cast::<f32>(), "i, i -> i");
    assert_eq!(y.extents(), [2]);
}
