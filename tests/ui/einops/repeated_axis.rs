use rankwise::prelude::*;

fn main() {
    let x = Tensor::<f32, _>::zeros(shape![2, 2]);
    let y = rearrange!(x, "a a -> a");
    assert_eq!(y.extents(), [4]);
}
