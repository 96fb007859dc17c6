use rankwise::prelude::*;

fn apply<T: Copy>(x: View1<T>) -> T {
    x.roll(0, 1)[[0]]
}

fn main() {
    let x = Tensor::from([0.0_f64, 2.0]).erase();
    assert_eq!(apply(x.view()), 2.0);
}
