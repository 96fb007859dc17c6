use rankwise::prelude::*;

axis_names!(H);

type Short = shape![dyn H - 100];

fn main() {}
