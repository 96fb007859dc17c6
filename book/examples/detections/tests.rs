use super::*;

#[test]
fn detections_match_a_plain_loop() {
    let noise = |i: u32| (i.wrapping_mul(i).wrapping_mul(2_654_435_761) >> 24) as i8;
    let buffer: Vec<i8> = (0..84 * 8400).map(noise).collect();
    let real = |value: i8| (f32::from(value) + 100.0) * 0.25;
    let scale = Quantization::per_tensor(0.25, -100).unwrap();

    for threshold in [real(125), real(127)] {
        let (mut boxes, mut classes, mut scores) = (Vec::new(), Vec::new(), Vec::new());
        for anchor in 0..8400 {
            let at = |row: usize| real(buffer[row * 8400 + anchor]);
            let mut class = 0;
            for other in 1..80 {
                if at(4 + other) > at(4 + class) {
                    class = other;
                }
            }
            if at(4 + class) > threshold {
                boxes.extend([at(0), at(1), at(2), at(3)]);
                classes.push(class);
                scores.push(at(4 + class));
            }
        }
        assert_eq!(scores.is_empty(), threshold == real(127));

        let output = View::from_slice(&buffer, &[1, 84, 8400]).unwrap();
        let found = detect(output, &scale, threshold).unwrap();
        assert_eq!(found.boxes.as_slice(), boxes);
        assert_eq!(found.classes.as_slice(), classes);
        assert_eq!(found.scores.as_slice(), scores);
    }
}

#[test]
fn a_transposed_output_is_refused() {
    let (buffer, _) = run_model();
    let output = View::from_slice(&buffer, &[1, 8400, 84]).unwrap();
    let result = detect(output, &Quantization::per_tensor(1.0, 0).unwrap(), 0.5);
    assert!(matches!(result, Err(Error::ExtentMismatch { axis: 1, .. })));
}
