use rankwise::prelude::*;

fn main() {
    let mut x = Tensor::<u8, _>::zeros(shape![4, 6]);
    x.assign(Tensor::full(shape![4], 1));
    assert_eq!(x.sum(), 24);
}
