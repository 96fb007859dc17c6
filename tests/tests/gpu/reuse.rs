//! Calls share the buffers for their plans, and never see each other's plan.

use crate::{another_gpu, assert_same, gpu, noise};
use rankwise::prelude::*;

#[test]
fn calls_that_follow_each_other_use_one_buffer() {
    let gpu = another_gpu(Default::default());
    let mut x = gpu.zeros::<u32, _>(shape![20]).unwrap();
    for start in 0..20 {
        x.slice_mut(t![start..]).fill(start as u32);
        assert_eq!(x.download().unwrap()[[19]], start as u32);
    }
    assert!(x.download().unwrap().iter().copied().eq(0..20));
    assert!(format!("{gpu:?}").contains("plan_buffers: 1,"), "{gpu:?}");
}

#[test]
fn threads_may_queue_many_calls_before_any_has_run() {
    let cpu = noise::<u32, Rank<1>>([400]);
    let x = gpu().upload(&cpu).unwrap();
    std::thread::scope(|scope| {
        for len in 1..=4 {
            let (cpu, x) = (&cpu, &x);
            scope.spawn(move || {
                let copies = Vec::from_iter((0..150).map(|at| x.slice(t![at..+len]).to_tensor()));
                for (at, copy) in copies.iter().enumerate() {
                    let expected = cpu.slice(t![at..+len]).to_tensor();
                    assert_same(&copy.download().unwrap(), &expected, "a window");
                }
            });
        }
    });
}
