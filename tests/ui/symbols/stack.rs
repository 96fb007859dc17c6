use rankwise::prelude::*;

axis_names!(H);

fn main() {
    let u = Tensor1::<f32>::zeros([9]).into_shape::<shape![dyn H]>();
    let pair = stack(Axis::<0>, (u.slice(t![1:]), u.slice(t![:-2])));
}
