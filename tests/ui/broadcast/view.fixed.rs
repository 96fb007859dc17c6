use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let y = x.broadcast(shape![2, 4, 6]);
    assert_eq!(y.len(), 48);
}
