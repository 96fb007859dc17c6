use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let y = x.try_reshape(shape![8, 3]);
    assert_eq!(y.unwrap().len(), 24);
}
