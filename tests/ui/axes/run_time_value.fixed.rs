use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let first = 1;
    let y = x.permute(rankwise::Permutation::new(&[first, 0]));
    assert_eq!(y.extents(), [6, 4]);
}
