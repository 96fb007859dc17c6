use rankwise::prelude::*;

fn main() {
    let x = Tensor::<f32, _>::zeros(shape![4, 6]);
    let y = x.matmul(&x);
    assert_eq!(y.extents(), [4, 4]);
}
