use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let y = x.pad(pad![0, 1], PadMode::Edge);
    assert_eq!(y.extents(), [4, 8]);
}
