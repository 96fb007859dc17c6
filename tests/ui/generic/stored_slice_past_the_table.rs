use rankwise::prelude::*;

fn main() {
    let rest = t![1..];
    let x = Tensor::<u8, _>::zeros(shape![50257]);
    assert_eq!(x.slice(rest).len(), 50256);
}
