use rankwise::prelude::*;

fn main() {
    let a = Tensor::<f32, _>::zeros(shape![4, 6]);
    let b = Tensor::<f32, _>::zeros(shape![4]);
    let y = a.matmul(&b);
    assert_eq!(y.extents(), [6]);
}
