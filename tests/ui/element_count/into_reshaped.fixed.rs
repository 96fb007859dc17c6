use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let y = x.into_reshaped(shape![24]);
    assert_eq!(y.len(), 24);
}
