use rankwise::prelude::*;

axis_names!(H);

type Long = shape![dyn H * 50];

fn main() {
    assert_eq!(Tensor::<u8, Long>::zeros([100]).len(), 100);
}
