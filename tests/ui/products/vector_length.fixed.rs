use rankwise::prelude::*;

fn main() {
    let a = Tensor::<f32, _>::zeros(shape![4, 6]);
    let b = Tensor::<f32, _>::zeros(shape![4]);
    let y = b.matmul(&a);
    assert_eq!(y.extents(), [6]);
}
