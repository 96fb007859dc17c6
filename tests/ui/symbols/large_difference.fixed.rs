use rankwise::prelude::*;

axis_names!(H);

type Short = shape![_];

fn main() {
    assert_eq!(Tensor::<u8, Short>::zeros([2]).len(), 2);
    let _ = H;
}
