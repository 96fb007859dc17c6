use rankwise::prelude::*;

fn main() {
    let x = Tensor::<f32, _>::zeros(shape![2, 3]);
    let y = rearrange!(x, "rows cols -> col rows");
    assert_eq!(y.extents(), [3, 2]);
}
