use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, DynRank>::zeros([1; 9]);
    assert_eq!(x.rank(), 9);
}
