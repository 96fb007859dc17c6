use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, shape![_, 3]>::from_vec(vec![0; 6], [2]).unwrap();
    assert_eq!(x.extents(), [2, 3]);
}
