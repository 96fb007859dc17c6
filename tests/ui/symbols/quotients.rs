use rankwise::prelude::*;

axis_names!(H);

fn main() {
    let u = Tensor1::<f32>::zeros([9]).into_shape::<shape![dyn H]>();
    let pairs = u.slice(t![::2]) + u.slice(t![1::2]);
}
