use rankwise::prelude::*;

fn tail<S: Shape>(x: View<u8, S>) -> usize {
    x.slice_axis(0, 1..).len()
}

fn main() {
    assert_eq!(tail(Tensor::zeros(shape![4, 6]).view()), 18);
}
