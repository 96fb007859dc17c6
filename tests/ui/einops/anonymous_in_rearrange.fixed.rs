use rankwise::prelude::*;

fn main() {
    let x = Tensor::<f32, _>::zeros(shape![6]);
    let y = rearrange!(x, "(a n) -> n a", n = 2);
    assert_eq!(y.extents(), [2, 3]);
}
