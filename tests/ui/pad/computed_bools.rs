use rankwise::prelude::*;

fn main() {
    let x = Tensor::from([true, false]);
    let y = x.pad(pad![1], ComputedPad::Maximum(None));
}
