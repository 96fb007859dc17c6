use rankwise::prelude::*;

axis_names!(H);

type Part = shape![dyn H / 2];

fn main() {
    assert_eq!(Tensor::<u8, Part>::zeros([2]).len(), 2);
}
