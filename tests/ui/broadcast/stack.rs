use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let y = stack(Axis::<0>, (&x, x.slice(t![1..])));
    assert_eq!(y.extents(), [2, 4, 6]);
}
