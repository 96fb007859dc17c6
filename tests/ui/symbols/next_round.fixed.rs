use rankwise::prelude::*;

axis_names!(H);

fn main() {
    let mut cache = Tensor::<f32, shape![dyn H]>::zeros([0]);
    let grown = concat(Axis::<0>, (&cache, Tensor::from([1.0])));
    cache = grown.rebind(Axis::<0>);
    assert_eq!(cache.len(), 1);
}
