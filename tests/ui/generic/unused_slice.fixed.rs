use rankwise::prelude::*;

fn main() {
    let corner: Slice<shape![4, 6], _> = t![1.., ..., 0];
    assert_eq!(Tensor::<u8, _>::zeros(shape![4, 6]).slice(corner).len(), 3);
}
