use super::*;

#[test]
fn frames_match_a_plain_loop() {
    for len in [201_usize, 480, 1999] {
        let samples: Vec<f32> = (0..len).map(|i| (i * i % 97) as f32 / 97.0).collect();
        let found = frames(samples.as_slice().into());
        assert_eq!(found.extents(), [len / 160 + 1, 400]);
        for frame in 0..=len / 160 {
            for n in 0..400 {
                let at = (frame * 160 + n).abs_diff(200);
                let at = if at < len { at } else { 2 * (len - 1) - at };
                let weight = (std::f64::consts::PI * n as f64 / 400.0).sin().powi(2);
                let error = f64::from(found[[frame, n]]) - f64::from(samples[at]) * weight;
                assert!(error.abs() < 1e-6, "sample {n} of frame {frame} of {len}");
            }
        }
    }
}
