use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let mut y = Tensor::zeros(shape![6, 6]);
    x.pad_into(&mut y, pad![1, 1], PadMode::Constant(1));
    assert_eq!(y.sum(), 24);
}
