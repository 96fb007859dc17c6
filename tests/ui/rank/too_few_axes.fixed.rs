use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6, 3]);
    let y = x.permute(axes![1, 0, 2]);
    assert_eq!(y.extents(), [6, 4, 3]);
}
