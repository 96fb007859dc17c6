use rankwise::prelude::*;

axis_names!(H);

type Rest = shape![dyn H % 2];

fn main() {}
