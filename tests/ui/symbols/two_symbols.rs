use rankwise::prelude::*;

axis_names!(H, W);

fn main() {
    let u = Tensor::<f32, shape![dyn H, dyn W]>::zeros([4, 4]);
    let sum = &u + u.transpose();
}
