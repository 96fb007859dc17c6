//! Tensors with static shapes, against plain arrays.

use std::hint::black_box;

use rankwise::Broadcast;
use rankwise::prelude::*;

use crate::contest::{Contest, NARROW_SUM, Side, operands};

pub fn contests() -> Vec<Contest> {
    let vectors = operands(3).map(|data| Tensor::<f32, shape![3]>::from_vec(data, [3]).unwrap());
    let matrices =
        operands(16).map(|data| Tensor::<f32, shape![4, 4]>::from_vec(data, [4, 4]).unwrap());
    let mut contests = on::<_, 3>("shape![3]", vectors);
    contests.extend(on::<_, 16>("shape![4, 4]", matrices));
    contests
}

fn on<S: Shape + Broadcast<S> + 'static, const LEN: usize>(
    shape: &str,
    ours: [Tensor<f32, S>; 2],
) -> Vec<Contest> {
    let plain: [[f32; LEN]; 2] = ours.each_ref().map(|x| x.as_slice().try_into().unwrap());
    let contest = |operation, ours, theirs| Contest::new(shape, operation, ours, theirs);
    let factor = black_box(-1.0);
    vec![
        contest(
            "a += b",
            Side::in_place(&ours, |a, b| *a += b),
            Side::in_place(&plain, |a, b| *a = std::array::from_fn(|i| a[i] + b[i])),
        ),
        contest(
            "a *= k",
            Side::in_place(&ours, move |a, _| *a *= factor),
            Side::in_place(&plain, move |a, _| *a = a.map(|x| x * factor)),
        ),
        contest(
            "sum",
            Side::returning(&ours, |a, _| a.sum()),
            Side::returning(&plain, |a, _| {
                a.iter().map(|&x| f64::from(x)).sum::<f64>() as f32
            }),
        ),
        contest(
            NARROW_SUM,
            Side::returning(&ours, |a, _| a.sum()),
            Side::returning(&plain, |a, _| a.iter().sum::<f32>()),
        ),
    ]
}
