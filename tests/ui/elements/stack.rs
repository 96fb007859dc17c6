use rankwise::prelude::*;

#[derive(Clone, Copy)]
struct Sample(u8, u32);

fn main() {
    let x = Tensor::full(shape![2], Sample(1, 2));
    let y = stack(0, [&x, &x]);
    assert_eq!(y.len(), 4);
}
