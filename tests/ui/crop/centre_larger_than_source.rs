use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let y = x.center_crop(size![224, _]);
    assert_eq!(y.extents(), [2, 6]);
}
