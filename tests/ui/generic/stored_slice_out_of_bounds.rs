use rankwise::prelude::*;

fn main() {
    let row = t![4];
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    assert_eq!(x.slice(row).len(), 6);
}
