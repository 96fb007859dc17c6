use rankwise::prelude::*;

fn main() {
    let x = Tensor::<f32, _>::zeros(shape![3, 3, 3, 3, 3]);
    let y = x.sliding_windows(windows![..., 2]);
    assert_eq!(y.extents(), [3, 3, 3, 3, 2, 2]);
}
