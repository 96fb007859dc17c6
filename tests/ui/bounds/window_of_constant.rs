use rankwise::prelude::*;

const ROWS: usize = 4;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let y = x.slice(t![1..+{ROWS}]);
    assert_eq!(y.extents(), [3, 6]);
}
