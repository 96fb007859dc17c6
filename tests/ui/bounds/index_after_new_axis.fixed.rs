use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let y = x.slice(t![None, .., 5]);
    assert_eq!(y.extents(), [1, 4]);
}
