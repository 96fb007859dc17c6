use rankwise::prelude::*;

axis_names!(Seq, Key, Query);

fn main() {
    let a = Tensor::<f32, shape![Seq: 4, Key: 4]>::zeros([4, 4]);
    let y = a.matmul(&a);
    assert_eq!(y.extents(), [4, 4]);
}
