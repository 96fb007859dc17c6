use super::*;

axis_names!(H, W);

fn assert_steps_match_a_plain_loop<H: Extent, W: Extent>(mut plate: Plate<H, W>) {
    let (height, width) = (plate.extent(0), plate.extent(1));
    let mut expected: Vec<f32> = (0..height * width).map(|i| (i * i % 251) as f32).collect();
    plate.as_mut_slice().copy_from_slice(&expected);
    let mut halo = halo_for(&plate);
    for _ in 0..2 {
        let old = expected.clone();
        let at = |y: usize, x: usize| old[y % height * width + x % width];
        for (i, new) in expected.iter_mut().enumerate() {
            let (y, x) = (i / width, i % width);
            let around = at(y + height - 1, x) + at(y + 1, x) + at(y, x + width - 1) + at(y, x + 1);
            *new = at(y, x) + 0.2 * (around - 4.0 * at(y, x));
        }
        step(&mut plate, &mut halo);
        assert!(plate.as_slice() == expected);
    }
}

#[test]
fn steps_match_a_plain_loop_for_each_kind_of_extent() {
    assert_steps_match_a_plain_loop(Tensor::zeros(shape![96, 128]));
    assert_steps_match_a_plain_loop(Tensor2::zeros([1, 7]));
    assert_steps_match_a_plain_loop(Tensor::<_, shape![dyn H, dyn W]>::zeros([33, 20]));
}

#[test]
fn a_step_allocates_nothing() {
    let allocations = |run: &mut dyn FnMut()| allocation_counter::measure(run).count_total;
    let mut plate = Tensor::zeros(shape![512, 512]);
    let mut halo = halo_for(&plate);
    assert_eq!(allocations(&mut || step(&mut plate, &mut halo)), 0);
    assert_eq!(
        allocations(&mut || drop(plate.to_tensor())),
        1,
        "the counter works"
    );
}
