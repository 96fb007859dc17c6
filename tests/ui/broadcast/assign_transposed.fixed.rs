use rankwise::prelude::*;

fn main() {
    let mut x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let y = Tensor::full(shape![6, 4], 1);
    x.assign(&y.transpose());
    assert_eq!(x.sum(), 24);
}
