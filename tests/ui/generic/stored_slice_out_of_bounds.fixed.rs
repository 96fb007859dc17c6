use rankwise::prelude::*;

fn main() {
    let row = t![3];
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    assert_eq!(x.slice(row).len(), 6);
}
