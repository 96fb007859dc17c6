use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let y = x.merge_axes(Axis::<0>);
    assert_eq!(y.extents(), [24]);
}
