use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let y: View<u8, shape![2, 6]> = x.slice(t![1..]);
    assert_eq!(y.len(), 18);
}
