use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let y = x.sum_axis(Axis::<2>);
    assert_eq!(y.extents(), [4]);
}
