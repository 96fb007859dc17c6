use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let y = zip((&x, x.slice(t![.., 0]))).map(|(a, b)| a + b);
    assert_eq!(y.extents(), [4, 6]);
}
