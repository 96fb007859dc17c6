use rankwise::prelude::*;

const ROWS: usize = 5;

fn main() {
    let x = Tensor::<u8, _>::zeros(shape![4, 6]);
    let y = x.slice(t![..{ROWS}]);
    assert_eq!(y.extents(), [3, 6]);
}
