use rankwise::prelude::*;

fn main() {
    let x = Tensor::from([true, false]);
    let y = x.cast::<u8>().pad(pad![1], ComputedPad::Maximum(None));
    assert_eq!(y.to_vec(), [1, 1, 0, 1]);
}
