use rankwise::prelude::*;

fn main() {
    let x = Tensor::<f32, _>::zeros(shape![1, 1, 1, 1, 1, 1, 1, 1]);
    let y = repeat!(x, "... -> (... 2 2 2 2 2 2 2 4)");
    assert_eq!(y.extents(), [512]);
}
