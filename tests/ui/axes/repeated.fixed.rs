use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6, 3]);
    let y = x.permute(axes![0, 2, 1]);
    assert_eq!(y.extents(), [4, 3, 6]);
}
