use rankwise::prelude::*;

axis_names!(Batch, Seq);

fn main() {
    let x = Tensor::<f32, shape![Batch: _, Seq: _, 8]>::zeros([2, 2, 8]);
    let y = x.sum_axis(Seq).sum_axis(Batch);
    assert_eq!(y.extents(), [8]);
}
