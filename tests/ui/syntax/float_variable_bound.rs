use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let row = 1.0_f32;
    let y = x.slice(t![row..]);
    assert_eq!(y.extents(), [3, 6]);
}
