use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, shape![-1, 3]>::zeros([2, 3]);
    assert_eq!(x.len(), 6);
}
