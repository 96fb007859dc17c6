use rankwise::prelude::*;

const SIDE: usize = 4;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let y = x.center_crop(size![{ SIDE }, _]);
    assert_eq!(y.extents(), [4, 6]);
}
