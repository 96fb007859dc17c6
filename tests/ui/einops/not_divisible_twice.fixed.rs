use rankwise::prelude::*;

fn main() {
    let x = Tensor::<f32, _>::zeros(shape![30, 30]);
    let y = reduce!(x, "(h 3) (w 3) -> h w", max);
    assert_eq!(y.extents(), [10, 10]);
}
