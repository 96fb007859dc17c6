//! A product needs less than a megabyte beyond its result, however large its operands are.

use crate::within;
use half::f16;
use rankwise::prelude::*;
use rankwise::{Number, Quantization, Quantized};

/// With the overdraft that `within` allows, this is a megabyte.
const ROOM: usize = 1 << 19;

#[test]
fn windows_are_never_copied_whole() {
    fn check<T: Number>(room: usize) {
        let ones = |extents: [usize; 4]| Tensor4::full(extents, 1_u8).cast::<T>();
        let (image, filters) = (ones([1, 4, 162, 162]), ones([4, 4, 3, 3]));
        let patches = image.sliding_windows(windows![_, _, 3, 3]);
        let room = room + 4 * 160 * 160 * size_of::<T>();
        assert!(size_of::<f32>() * patches.len() > room + ROOM);
        let dense = within(room, || {
            try_einsum!(patches, filters, "b c h w i j, o c i j -> b o h w")
        });
        assert_eq!(dense.unwrap().cast::<u8>().min(), 36);
        let depthwise = within(room, || {
            try_einsum!(
                filters.slice(t![0]),
                patches,
                "c i j, b c h w i j -> b c h w"
            )
        });
        assert_eq!(depthwise.unwrap().cast::<u8>().min(), 9);
    }
    check::<f32>(ROOM);
    check::<i32>(ROOM);
    // Halves are converted in parts of about a megabyte.
    check::<f16>(4 * ROOM);
}

#[test]
fn narrow_weights_are_never_converted_whole() {
    let bytes = Tensor2::full([700, 600], 2_u8);
    let (halves, steps) = (
        bytes.cast::<f16>(),
        Quantization::per_tensor(2.0, 1).unwrap(),
    );
    let quantized = Quantized::new(bytes, &steps).unwrap();
    for rows in [1, 6] {
        let x = Tensor2::full([rows, 700], 1.0_f32);
        assert_eq!(
            within(ROOM, || x.try_matmul(&halves)).unwrap().min(),
            1400.0
        );
        assert_eq!(
            within(ROOM, || x.try_matmul(&quantized)).unwrap().min(),
            1400.0
        );
    }
}
