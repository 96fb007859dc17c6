use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let y = x.crop([0, 0], size![4, 6]);
    assert_eq!(y.extents(), [4, 6]);
}
