use super::*;

#[test]
fn pooling_matches_a_plain_loop() {
    let mask = [1, 1, 1, 1, 1, 0, 1, 0, 0, 0, 0, 0];
    let tokens: Vec<f32> = (0..3 * 4 * 384)
        .map(|i| (i * i % 101) as f32 - 50.0)
        .collect();
    let found = pool(
        View::from_slice(&tokens, [3, 4, 384]).unwrap(),
        View::from_slice(&mask, [3, 4]).unwrap(),
    );

    for sentence in 0..2 {
        // Dividing by the count does not change the direction.
        let mut sum = [0.0; 384];
        for token in (4 * sentence..4 * sentence + 4).filter(|&token| mask[token] == 1) {
            for i in 0..384 {
                sum[i] += tokens[token * 384 + i];
            }
        }
        let norm = sum.iter().map(|x| x * x).sum::<f32>().sqrt();
        for i in 0..384 {
            assert!((found[[sentence, i]] - sum[i] / norm).abs() < 1e-6);
        }
    }
    assert_eq!(found.slice(t![2]).to_vec(), [0.0; 384], "all padding");
}
