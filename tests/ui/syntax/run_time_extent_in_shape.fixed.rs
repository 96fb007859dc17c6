use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, shape![_, 3]>::zeros([2, 3]);
    assert_eq!(x.len(), 6);
}
