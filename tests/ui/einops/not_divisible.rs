use rankwise::prelude::*;

fn main() {
    let x = Tensor::<f32, _>::zeros(shape![3, 30, 32]);
    let y = rearrange!(x, "c (h p) w -> h (c p w)", p = 16);
    assert_eq!(y.extents(), [2, 1440]);
}
