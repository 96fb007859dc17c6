use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    assert_eq!(x[[1, 2, 0]], 0);
}
