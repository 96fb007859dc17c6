use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let other = Tensor::<u8, _>::zeros(shape![2]);
    let y = x.center_crop(Size::of(other.shape()));
    assert_eq!(y.len(), 4);
}
