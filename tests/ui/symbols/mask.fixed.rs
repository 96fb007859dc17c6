use rankwise::prelude::*;

axis_names!(H);

fn main() {
    let u = Tensor1::<f32>::zeros([9]).into_shape::<shape![dyn H]>();
    let rising = u.slice(t![1:]).greater(u.slice(t![:-1]));
    let tops = u.slice(t![1:]).select(&rising);
    assert!(tops.is_empty());
}
