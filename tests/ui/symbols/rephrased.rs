use rankwise::prelude::*;

axis_names!(H);

fn main() {
    let u = Tensor1::<f32>::zeros([9]).into_shape::<shape![dyn H]>();
    let quarter = u.slice(t![::2]).slice(t![::2]);
    let sum = u.slice(t![::4]) + quarter;
}
