use rankwise::prelude::*;

fn main() {
    let x = Tensor::<f32, _>::zeros(shape![4, 28]);
    let y = x.sliding_windows(windows![_, 0..3]);
    assert_eq!(y.extents(), [4, 26, 3]);
}
