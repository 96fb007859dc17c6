use rankwise::prelude::*;

fn biased<S: Shape>(x: View<f32, S>, bias: View1<f32>) -> Tensor<f32, S> {
    x + bias
}

fn main() {
    let (x, bias) = (Tensor::from([[1.0, 2.0]]), Tensor1::full([2], 1.0));
    assert_eq!(biased(x.view(), bias.view()).to_vec(), [2.0, 3.0]);
}
