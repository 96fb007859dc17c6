use rankwise::prelude::*;

fn main() {
    let x = Tensor::<f32, _>::zeros(shape![2]);
    let y = repeat!(x, "a -> a n");
    assert_eq!(y.extents(), [2, 3]);
}
