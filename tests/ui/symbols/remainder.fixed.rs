use rankwise::prelude::*;

axis_names!(H);

type Rest = shape![dyn H / 2];

fn main() {
    assert_eq!(Tensor::<u8, Rest>::zeros([2]).len(), 2);
}
