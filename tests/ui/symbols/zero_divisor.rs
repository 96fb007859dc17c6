use rankwise::prelude::*;

axis_names!(H);

type Part = shape![dyn H / 0];

fn main() {}
