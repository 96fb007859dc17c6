use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let row = "a";
    let y = x.slice(t![row]);
    assert_eq!(y.extents(), [6]);
}
