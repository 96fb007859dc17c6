use rankwise::prelude::*;

axis_names!(Seq, Head);

fn main() {
    let x = Tensor::<f32, shape![Seq: 2, 6]>::zeros([2, 6]);
    let y = rearrange!(x, "s (h d) -> s Seq: h d", h = 2);
    assert_eq!(y.extents(), [2, 2, 3]);
}
