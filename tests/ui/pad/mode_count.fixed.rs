use rankwise::prelude::*;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 4, 3]);
    let y = x.pad(pad![1, 1, 0], (PadMode::Edge, PadMode::Wrap, PadMode::Edge));
    assert_eq!(y.extents(), [6, 6, 3]);
}
