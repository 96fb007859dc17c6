use rankwise::prelude::*;

fn main() {
    let a = Tensor::<f32, _>::zeros(shape![4, 6]);
    let y = a.matmul(&a.slice(t![0, 0]));
    assert_eq!(y.extents(), [4]);
}
