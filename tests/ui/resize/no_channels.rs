use rankwise::{Filter, prelude::*};

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 4, 3]);
    let y = x.resize(size![2, 2], Filter::Bilinear);
}
