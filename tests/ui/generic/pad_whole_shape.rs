use rankwise::prelude::*;

fn padded<S: Shape>(x: View<u8, S>) -> usize {
    x.pad(pad![1], PadMode::Edge).len()
}

fn main() {
    assert_eq!(padded(Tensor::zeros(shape![4]).view()), 6);
}
