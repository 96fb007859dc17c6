use rankwise::prelude::*;

fn main() {
    let x = Tensor::from([true, false]);
    let y = x.pad_by(pad![1], ComputedPad::Maximum(None));
}
