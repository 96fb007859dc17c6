use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let row = true;
    let y = x.slice(t![usize::from(row)]);
    assert_eq!(y.extents(), [6]);
}
