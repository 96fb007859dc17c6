use rankwise::prelude::*;

fn tail<const N: usize>(x: View<u8, shape![N]>) -> usize {
    let rest: Slice<shape![N], _> = t![1..];
    x.slice(rest).len()
}

fn main() {
    assert_eq!(tail(Tensor::zeros(shape![4]).view()), 3);
}
