use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let y = x.slice(t![[0, 2]]);
    assert_eq!(y.extents(), [2, 6]);
}
