use rankwise::prelude::*;

fn main() {
    let a = Tensor::<f32, _>::zeros(shape![2, 4, 6]);
    let b = Tensor::<f32, _>::zeros(shape![3, 6, 5]);
    let y = a.matmul(&b);
    assert_eq!(y.extents(), [2, 4, 5]);
}
