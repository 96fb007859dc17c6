//! Random chains of views and computations, compared with the model after each step.
//!
//! The elements are small whole numbers, so that sums and products are exact in any order. For the
//! long run, set `PROPTEST_CASES`. Each case is one chain.

use crate::chains::{compare, slice};
use crate::dice::Dice;
use crate::model::Model;
use proptest::prelude::*;
use rankwise::Permutation;
use rankwise::prelude::*;
use rankwise_tests::seeded;

type Numbers<'a> = View<'a, f32, DynRank>;
/// A tensor, and what it should hold.
type Modelled = (Tensor<f32, DynRank>, Model<f32>);

fn random(dice: &mut Dice, extents: Vec<usize>) -> Modelled {
    let model = Model::from_fn(extents, |_| dice.below(7) as f32 - 3.0);
    let row_major = View::<f32, DynRank>::from_slice(&model.elements, &model.extents).unwrap();
    (row_major.to_tensor(), model)
}

/// The model whose lanes along `axis` are what `f` makes of those of `model`. They have `len`
/// elements.
fn map_lanes(
    model: &Model<f32>,
    axis: usize,
    len: usize,
    f: impl Fn(Vec<f32>) -> Vec<f32>,
) -> Model<f32> {
    let mut extents = model.extents.clone();
    extents[axis] = 1;
    let mut lanes = Vec::new();
    let numbers = Model::from_fn(extents.clone(), |index| {
        let element = |position| model.at(|i| if i == axis { position } else { index[i] });
        lanes.push(f((0..model.extents[axis]).map(element).collect()));
        lanes.len() - 1
    });
    extents[axis] = len;
    Model::from_fn(extents, |index| {
        lanes[numbers.at(|i| if i == axis { 0 } else { index[i] })][index[axis]]
    })
}

fn sorted(mut lane: Vec<f32>) -> Vec<f32> {
    lane.sort_by(f32::total_cmp);
    lane
}

fn along_an_axis(dice: &mut Dice, x: Numbers, model: &Model<f32>) -> Modelled {
    let axis = dice.below(x.rank());
    let extent = model.extents[axis];
    let lanes = |len, f: &dyn Fn(Vec<f32>) -> Vec<f32>| map_lanes(model, axis, len, f);
    let reduced = |f: fn(Vec<f32>) -> f32| lanes(1, &|lane| vec![f(lane)]);
    match dice.below(9) {
        0 => (x.sort(axis), lanes(extent, &sorted)),
        1 => (
            x.gather_along(axis, &x.argsort(axis)),
            lanes(extent, &sorted),
        ),
        2 => {
            let k = dice.below(extent + 1);
            let largest = |lane| sorted(lane).into_iter().rev().take(k).collect();
            (x.top_k(axis, k).0, lanes(k, &largest))
        }
        3 => {
            let sums = |lane: Vec<f32>| (1..=extent).map(|end| lane[..end].iter().sum()).collect();
            (x.cumsum(axis), lanes(extent, &sums))
        }
        4 => (x.sum_axis(Keep(axis)), reduced(|lane| lane.iter().sum())),
        5 if extent > 0 => (
            x.max_axis(Keep(axis)),
            reduced(|lane| sorted(lane).pop().unwrap()),
        ),
        6 => (
            x.all_axis(Keep(axis)).cast(),
            reduced(|lane| f32::from(!lane.contains(&0.0))),
        ),
        7 if extent > 0 => {
            let first_smallest = |lane: Vec<f32>| {
                let smallest = lane.iter().copied().fold(f32::INFINITY, f32::min);
                lane.iter().position(|&x| x == smallest).unwrap() as f32
            };
            (x.argmin_axis(Keep(axis)).cast(), reduced(first_smallest))
        }
        _ => {
            let mut copy = x.to_tensor();
            for (mut lane, original) in copy.view_mut().lanes(axis).zip(x.lanes(axis)) {
                lane.assign(&original.flip(0));
            }
            (
                copy,
                lanes(extent, &|lane| lane.into_iter().rev().collect()),
            )
        }
    }
}

/// `x` times a matrix or a batch of them, which is stored in either order.
fn product(dice: &mut Dice, x: Numbers, model: &Model<f32>) -> Modelled {
    let last = x.rank() - 1;
    let (depth, columns) = (model.extents[last], dice.pick(&[0, 1, 2, 3, 8, 17]));
    let batch = &model.extents[..last.saturating_sub(1)];
    let batch = &batch[dice.below(batch.len() + 1)..];
    let (right, right_model) = random(dice, [batch, &[depth, columns]].concat());
    let mut order = Vec::from_iter(0..right.rank());
    if dice.one_in(2) {
        order.swap(batch.len(), batch.len() + 1);
    }
    let stored = right.permute(Permutation::new(&order)).to_tensor();
    let right = stored.permute(Permutation::new(&order));
    let expected = Model::from_fn([&model.extents[..last], &[columns]].concat(), |index| {
        let term = |k| {
            let right_index = |axis: usize| match axis.checked_sub(batch.len()) {
                None => index[last - 1 - batch.len() + axis],
                Some(of_matrix) => [k, index[last]][of_matrix],
            };
            model.at(|axis| if axis == last { k } else { index[axis] })
                * right_model.at(right_index)
        };
        (0..depth).map(term).sum()
    });
    let found = match dice.below(3) {
        0 if batch.is_empty() => einsum!(x, right, "... k, k n -> ... n"),
        1 => x.par().matmul(&right),
        _ => x.matmul(&right),
    };
    (found, expected)
}

/// The sums of the windows along the last axis.
fn pool(dice: &mut Dice, x: Numbers, model: &Model<f32>) -> Modelled {
    let last = x.rank() - 1;
    let (size, step) = (
        1 + dice.below(model.extents[last].min(5)),
        1 + dice.below(3),
    );
    let sums = |lane: Vec<f32>| {
        lane.windows(size)
            .step_by(step)
            .map(|w| w.iter().sum())
            .collect()
    };
    let windows = x.sliding_windows(windows![..., size;step]);
    let found = einsum!(windows, "... i -> ...");
    assert!(reduce!(windows, "... i -> ...", sum) == found);
    (
        found,
        map_lanes(model, last, (model.extents[last] - size) / step + 1, sums),
    )
}

/// `x` less an operand that is stretched along some axes.
fn difference(dice: &mut Dice, x: Numbers, model: &Model<f32>) -> Modelled {
    let last_axes = &model.extents[dice.below(x.rank() + 1)..];
    let extents = last_axes
        .iter()
        .map(|&extent| dice.pick(&[1, extent, extent]))
        .collect();
    let (other, other_model) = random(dice, extents);
    let stretched = other_model.broadcast(&model.extents);
    let expected = Model::from_fn(model.extents.clone(), |index| {
        model.at(|axis| index[axis]) - stretched.at(|axis| index[axis])
    });
    let (other, x) = broadcast_together(&other, x);
    (x - other, expected)
}

fn chain(dice: &mut Dice, (tensor, model): Modelled, steps: usize) {
    compare(tensor.view(), &model);
    if steps == 0 || tensor.len() > 5000 {
        return;
    }
    // Wrapping the values keeps the next step exact.
    let tensor = tensor.map(|x| x % 8.0);
    let model = Model::from_fn(model.extents.clone(), |index| {
        model.at(|axis| index[axis]) % 8.0
    });
    let (mut x, mut model) = (tensor.view(), model);
    if dice.one_in(2) {
        (x, model) = slice(dice, x, &model);
    }
    if dice.one_in(2) {
        let order = dice.shuffled(x.rank());
        (x, model) = (x.permute(Permutation::new(&order)), model.permute(&order));
    }
    let result = match (dice.below(8), model.extents.last()) {
        (0..4, Some(_)) => along_an_axis(dice, x, &model),
        (4..6, Some(_)) => product(dice, x, &model),
        (6, Some(1..)) => pool(dice, x, &model),
        _ => difference(dice, x, &model),
    };
    chain(dice, result, steps - 1);
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn computations_agree_with_the_model(seed in any::<u64>().no_shrink()) {
        let dice = &mut Dice(seed);
        let most = if dice.one_in(20) { 3000 } else { 200 };
        let extents = dice.extents(most);
        let (start, steps) = (random(dice, extents), 1 + dice.below(3));
        let sets = Vec::from_iter(rankwise::__private::Isa::all());
        sets[dice.below(sets.len())].force(|| chain(dice, start, steps))
    }
}
