use rankwise::prelude::*;

axis_names!(Seq, Key);

fn main() {
    let q = Tensor::<f32, shape![Seq: _, 8]>::zeros([5, 8]);
    let k = Tensor::<f32, shape![Key: _, 8]>::zeros([5, 8]);
    let y = einsum!(q, k, "s d, s d -> s d");
    assert_eq!(y.extents(), [5, 5]);
}
