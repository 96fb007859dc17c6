use rankwise::prelude::*;

axis_names!(Seq, Key, Head);

fn main() {
    let x = Tensor::<f32, shape![Seq: 2, Key: 3]>::zeros([2, 3]);
    let y = x.rename(Key, Head);
    assert_eq!(y.extents(), [2, 3]);
}
