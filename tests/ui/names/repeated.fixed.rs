use rankwise::prelude::*;

axis_names!(Batch, Seq);

fn main() {
    let x = Tensor::<f32, shape![Seq: _, Batch: _]>::zeros([2, 3]);
    assert_eq!(x.extent(Batch), 3);
}
