use super::*;

fn token(seed: usize) -> Heads {
    let values = (0..512).map(|i| ((i + seed) * (i + 7 * seed) % 89) as f32 / 89.0 - 0.5);
    Heads::from_vec(values.collect(), [8, 64]).unwrap()
}

#[test]
fn scores_match_a_plain_loop() {
    let (mut cache, query) = (Cache::default(), token(99));
    for len in 0..10 {
        let found = cache.scores(&query);
        assert_eq!(found.extents(), [8, len]);
        for position in 0..len {
            let key = token(position);
            for head in 0..8 {
                // Turning both of a pair leaves only the angle between them.
                let mut expected = 0.0;
                for i in 0..32 {
                    let (a, b) = (query[[head, i]], query[[head, i + 32]]);
                    let (c, d) = (key[[head, i]], key[[head, i + 32]]);
                    let angle = (len - position) as f32 * 1e-4_f32.powf(i as f32 / 32.0);
                    expected += (a * c + b * d) * angle.cos() + (a * d - b * c) * angle.sin();
                }
                assert!((found[[head, position]] - expected / 8.0).abs() < 1e-5);
            }
        }
        cache.append(&token(len)).unwrap();
    }
}

#[test]
fn a_full_cache_refuses_a_key() {
    let mut cache = Cache {
        len: 127,
        ..Cache::default()
    };
    cache.append(&token(0)).unwrap();
    assert!(matches!(
        cache.append(&token(1)),
        Err(Error::IndexOutOfBounds {
            axis: 1,
            index: 128,
            ..
        })
    ));
    assert_eq!(cache.len, 128);
}
