use rankwise::prelude::*;

fn main() {
    let x = Tensor::<f32, _>::zeros(shape![30, 30]);
    let y = reduce!(x, "(h 4) (w 4) -> h w", max);
    assert_eq!(y.extents(), [10, 10]);
}
