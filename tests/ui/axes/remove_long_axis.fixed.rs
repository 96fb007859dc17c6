use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 1]);
    let y = x.remove_axis(Axis::<1>);
    assert_eq!(y.extents(), [4]);
}
