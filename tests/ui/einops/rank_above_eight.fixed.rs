use rankwise::prelude::*;

fn main() {
    let x = Tensor::<f32, _>::zeros(shape![2, 3]);
    let y = repeat!(x, "a b -> a b (2 2 2 2 2 2 2)");
    assert_eq!(y.extents(), [2, 3, 128]);
}
