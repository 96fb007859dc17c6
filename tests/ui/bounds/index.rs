use rankwise::prelude::*;

fn main() {
    let frame = Tensor::<u8, _>::zeros(shape![1080, 1920, 3]);
    let blue = frame.slice(t![.., .., 3]);
    assert_eq!(blue.extents(), [1080, 1920]);
}
