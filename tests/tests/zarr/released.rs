//! The arrays that a release wrote open, whole, in every later one.
//!
//! Commit e028664 wrote the arrays in `tests/released`, with the values here in their first five
//! rows. Never write them again.

use rankwise::prelude::*;
use rankwise::zarr::Array;
use std::path::Path;

#[test]
fn the_plain_and_the_sharded_array_open() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("released");
    let expected = Tensor2::from_fn(
        [7, 7],
        |[y, x]| if y < 5 { (y * 7 + x) as i32 - 9 } else { -1 },
    );
    for (name, chunks, shards) in [
        ("plain.zarr", [3, 4], None),
        ("sharded.zarr", [2, 2], Some(&[4, 4][..])),
    ] {
        let array = Array::<i32, Rank<2>>::open(folder.join(name)).unwrap();
        assert_eq!((array.chunks(), array.shards()), (&chunks[..], shards));
        assert_eq!(array.fill_value(), -1);
        assert_eq!(array.read(t![..]).unwrap(), expected);
    }
}
