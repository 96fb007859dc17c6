use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4]);
    let y = x.pad(pad![1], 9);
}
