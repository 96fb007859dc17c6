use rankwise::prelude::*;

fn main() {
    let x = Tensor2::<u8>::zeros([4, 6]);
    let row = 1;
    let y = x.slice(t![0, .., row]);
    assert_eq!(y.extents(), [6]);
}
