use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let y = x.reshape(shape![8, 3]);
    assert_eq!(y.len(), 24);
}
