use rankwise::prelude::*;

axis_names!(H);

fn main() {
    let u = Tensor1::<f32>::zeros([9]).into_shape::<shape![dyn H]>();
    let mut v = u.clone();
    v.slice_mut(t![1:-1]).assign(&u.slice(t![1:]));
}
