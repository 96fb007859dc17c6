use rankwise::prelude::*;

fn main() {
    let x = Tensor::<f32, _>::zeros(shape![6]);
    let y = rearrange!(x, "(a b) -> a b", b = 2);
    assert_eq!(y.extents(), [3, 2]);
}
