use super::*;

#[test]
fn steps_match_a_plain_loop() {
    let mut expected: Vec<f32> = (0..512 * 512_u64).map(|i| (i * i % 251) as f32).collect();
    let mut plate = Plate::from_vec(expected.clone(), [512, 512]).unwrap();
    let mut halo = Halo::default();
    for _ in 0..2 {
        let old = expected.clone();
        let at = |y: usize, x: usize| old[y % 512 * 512 + x % 512];
        for (i, new) in expected.iter_mut().enumerate() {
            let (y, x) = (i / 512, i % 512);
            let around = at(y + 511, x) + at(y + 1, x) + at(y, x + 511) + at(y, x + 1);
            *new = at(y, x) + 0.2 * (around - 4.0 * at(y, x));
        }
        step(&mut plate, &mut halo);
        assert!(plate.as_slice() == expected);
    }
}

#[test]
fn a_step_allocates_nothing() {
    let allocations = |run: &mut dyn FnMut()| allocation_counter::measure(run).count_total;
    let (mut plate, mut halo) = (Plate::default(), Halo::default());
    assert_eq!(allocations(&mut || step(&mut plate, &mut halo)), 0);
    assert_eq!(
        allocations(&mut || drop(plate.to_tensor())),
        1,
        "the counter works"
    );
}
