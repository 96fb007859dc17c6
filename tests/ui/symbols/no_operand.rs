use rankwise::prelude::*;

axis_names!(H);

type More = shape![dyn H +];

fn main() {}
