use rankwise::prelude::*;

fn main() {
    let x = Tensor::<f32, _>::zeros(shape![6]);
    let y = rearrange!(x, "(a 2) -> 2 a");
    assert_eq!(y.extents(), [2, 3]);
}
