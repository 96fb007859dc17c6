use rankwise::prelude::*;

axis_names!(H);

type More = shape![dyn H + 1];

fn main() {
    assert_eq!(Tensor::<u8, More>::zeros([2]).len(), 2);
}
