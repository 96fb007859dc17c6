use rankwise::prelude::*;

fn apply<T: Copy>(x: View1<T>) -> T {
    x.exp()[[0]]
}

fn main() {
    let x = Tensor::from([0.0_f64, 2.0]).erase();
    assert_eq!(apply(x.view()), 1.0);
}
