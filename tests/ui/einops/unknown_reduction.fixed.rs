use rankwise::prelude::*;

fn main() {
    let x = Tensor::<f32, _>::zeros(shape![2, 3]);
    let y = reduce!(x, "a b -> a", mean);
    assert_eq!(y.extents(), [2]);
}
