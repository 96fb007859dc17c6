use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let y = x.split_axis(Axis::<1>, shape![2, 3]);
    assert_eq!(y.extents(), [4, 2, 3]);
}
