use rankwise::prelude::*;

fn main() {
    let mut x = Tensor::<u8, _>::zeros(shape![6]);
    let y = Tensor::full(shape![4, 6], 1);
    x.assign(&y.slice(t![0]));
    assert_eq!(x.sum(), 6);
}
