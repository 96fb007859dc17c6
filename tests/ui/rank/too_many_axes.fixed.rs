use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6, 3]);
    let y = x.permute(axes![2, 0, 1]);
    assert_eq!(y.extents(), [3, 4, 6]);
}
