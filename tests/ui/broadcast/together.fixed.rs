use rankwise::prelude::*;

fn main() {
    let a = Tensor::<f32, _>::zeros(shape![2, 3]);
    let b = Tensor::<f32, _>::zeros(shape![2]);
    let (y, _) = broadcast_together(&a, b.slice(t![.., None]));
    assert_eq!(y.extents(), [2, 3]);
}
