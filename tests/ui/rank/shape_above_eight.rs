use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, shape![_, _, _, _, _, _, _, _, _]>::zeros([1; 9]);
    assert_eq!(x.rank(), 9);
}
