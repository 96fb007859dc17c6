use rankwise::prelude::*;

axis_names!(H);

type Long = shape![dyn H * 5000];

fn main() {}
