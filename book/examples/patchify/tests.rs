use super::*;

/// Each element is its own position.
fn positions(len: usize) -> Vec<f32> {
    (0..len).map(|i| i as f32).collect()
}

#[test]
fn patches_match_a_plain_loop() {
    let pixels = positions(2 * 3 * 224 * 224);
    let mut expected = vec![0.0; pixels.len()];
    for (i, &pixel) in pixels.iter().enumerate() {
        let (b, c, y, x) = (
            i / (3 * 224 * 224),
            i / (224 * 224) % 3,
            i / 224 % 224,
            i % 224,
        );
        let patch = b * 196 + y / 16 * 14 + x / 16;
        expected[patch * 768 + c * 256 + y % 16 * 16 + x % 16] = pixel;
    }
    let images = Images::from_vec(pixels, [2, 3, 224, 224]).unwrap();
    assert!(patches(&images).as_slice() == expected);
}

#[test]
fn windows_match_a_plain_loop_and_come_back() {
    let values = positions(2 * 56 * 56 * 96);
    let mut expected = vec![0.0; values.len()];
    for (i, &value) in values.iter().enumerate() {
        let (b, y, x) = (
            i / (56 * 56 * 96),
            (i / (56 * 96) + 53) % 56,
            (i / 96 + 53) % 56,
        );
        let window = b * 64 + y / 7 * 8 + x / 7;
        expected[(window * 49 + y % 7 * 7 + x % 7) * 96 + i % 96] = value;
    }
    let features = Features::from_vec(values, [2, 56, 56, 96]).unwrap();
    let windows = to_windows(&features);
    assert!(windows.as_slice() == expected);
    assert!(from_windows(&windows) == features);
}
