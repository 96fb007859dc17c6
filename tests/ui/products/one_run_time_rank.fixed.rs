use rankwise::prelude::*;

fn main() {
    let a = Tensor::<f32, _>::zeros(shape![4, 4]);
    let b = a.view().into_dyn();
    let y = a.view().into_dyn().matmul(&b);
    assert_eq!(y.extents(), [4, 4]);
}
