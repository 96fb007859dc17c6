use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let y = x.pad_to(size![8, 8], Sides::Both, PadMode::Edge);
    assert_eq!(y.extents(), [8, 8]);
}
