use rankwise::prelude::*;

#[derive(Clone, Copy)]
struct Sample(u8, u32);

fn main() {
    let x = Tensor::full(shape![2], Sample(1, 2));
    let sums = Tensor::from_fn(x.shape(), |index| u32::from(x[index].0) + x[index].1);
    let y = sums.pad(pad![1], PadMode::Edge);
    assert_eq!(y.len(), 4);
}
