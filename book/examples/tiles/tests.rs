use super::*;

#[test]
fn stitched_tiles_match_a_plain_loop() {
    for (height, width) in [(3, 3), (257, 300), (20, 512)] {
        let noise = |i: u32| (i.wrapping_mul(i).wrapping_mul(2_654_435_761) >> 24) as u8;
        let pixels: Vec<u8> = (0..(height * width) as u32).map(noise).collect();
        let found = dilate_in_tiles(View::from_slice(&pixels, [height, width]).unwrap());

        // `at` counts from 2 before the axis.
        let reflect = |at: usize, len: usize| at.abs_diff(2).min(2 * len - at);
        let mut expected = vec![0; pixels.len()];
        for (i, brightest) in expected.iter_mut().enumerate() {
            for near in 0..25 {
                let (y, x) = (
                    reflect(i / width + near / 5, height),
                    reflect(i % width + near % 5, width),
                );
                *brightest = pixels[y * width + x].max(*brightest);
            }
        }
        assert!(found.as_slice() == expected, "{height}x{width}");
    }
}
