use rankwise::prelude::*;

#[derive(Clone, Copy)]
struct Sample(u8, u32);

fn main() {
    let x = Tensor::full(shape![2], Sample(1, 2));
    let sums = x.map(|sample| u32::from(sample.0) + sample.1);
    assert_eq!(sums.to_vec(), [3, 3]);
}
