use rankwise::prelude::*;

fn main() {
    let x = Tensor::<f32, _>::zeros(shape![2, 3]);
    let y = rearrange!(x, "a b ... c -> c ... b a");
    assert_eq!(y.extents(), [3, 2]);
}
