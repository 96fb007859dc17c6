use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, shape![_, _, 3]>::zeros([4, 4, 3]);
    let y = x.pad(pad![1, 1, 0], Tensor::from([9, 8, 7, 255]));
}
