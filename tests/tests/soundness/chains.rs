//! Random chains of operations, compared with the model after each step.
//!
//! For the long run, set `PROPTEST_CASES`. Each case is one chain.

use crate::dice::Dice;
use crate::model::Model;
use crate::model::any_mode;
use proptest::prelude::*;
use rankwise::prelude::*;
use rankwise::{Error, Item, Permutation, Span};
use rankwise_tests::seeded;

/// A chain stops when a tensor outgrows this.
const MOST_ELEMENTS: usize = 40_000;

#[track_caller]
pub fn compare<T: Element + PartialEq>(view: View<T, DynRank>, model: &Model<T>) {
    assert_eq!(view.extents(), model.extents);
    assert!(
        view.iter().eq(&model.elements),
        "extents {:?}, strides {:?}",
        view.extents(),
        view.strides()
    );
}

/// Empty tensors count too, since a pad can fill them.
fn is_large(extents: &[usize]) -> bool {
    extents
        .iter()
        .map(|&extent| extent.max(1))
        .product::<usize>()
        > MOST_ELEMENTS
}

fn all(extents: &[usize]) -> Vec<Vec<usize>> {
    extents
        .iter()
        .map(|&extent| (0..extent).collect())
        .collect()
}

/// A range, mostly a long one, and its positions.
fn range(dice: &mut Dice, extent: usize) -> (Span, Vec<usize>) {
    let mut margin = || {
        if dice.one_in(12) {
            dice.below(extent + 1)
        } else {
            dice.pick(&[0, 0, 0, 1]).min(extent / 2)
        }
    };
    let (start, end) = (margin(), extent - margin());
    let (range, step) = (start.min(end)..end, dice.step());
    let mut positions: Vec<_> = range.clone().collect();
    if step < 0 {
        positions.reverse();
    }
    (
        Span::range(range, step),
        positions.into_iter().step_by(step.unsigned_abs()).collect(),
    )
}

pub fn slice<'a, T: Copy>(
    dice: &mut Dice,
    view: View<'a, T, DynRank>,
    model: &Model<T>,
) -> (View<'a, T, DynRank>, Model<T>) {
    let (mut items, mut positions, mut extents) = (Vec::new(), Vec::new(), Vec::new());
    for &extent in &model.extents {
        if model.extents.len() < 8 && dice.one_in(12) {
            items.push(Item::NewAxis);
            extents.push(1);
        }
        if extent > 0 && dice.one_in(8) {
            let index = dice.below(extent);
            items.push(Item::index(
                index as isize - dice.pick(&[0, extent as isize]),
            ));
            positions.push(vec![index]);
        } else {
            let (span, taken) = range(dice, extent);
            items.push(span.into());
            extents.push(taken.len());
            positions.push(taken);
        }
    }
    (
        view.slice(Slice::from_items(items).unwrap()),
        Model {
            extents,
            ..model.take(&positions)
        },
    )
}

/// The steps that keep the rank, and so run on a static one too.
fn same_rank<'a, T: Copy, S: Shape<Erased = S, Unnamed = S>>(
    dice: &mut Dice,
    view: View<'a, T, S>,
    model: &Model<T>,
) -> (View<'a, T, DynRank>, Model<T>) {
    let (view, model) = match dice.below(4) {
        0 => {
            let (spans, positions): (Vec<_>, Vec<_>) = model
                .extents
                .iter()
                .map(|&extent| range(dice, extent))
                .unzip();
            (
                view.slice_with(|axis, _| spans[axis]),
                model.take(&positions),
            )
        }
        1 => {
            let origin: Vec<_> = model
                .extents
                .iter()
                .map(|&extent| dice.below(extent / 3 + 1))
                .collect();
            let window = |(&start, &extent): (&usize, &usize)| {
                (start..extent - dice.below(extent / 3 + 1)).collect()
            };
            let model = model.take(
                &origin
                    .iter()
                    .zip(&model.extents)
                    .map(window)
                    .collect::<Vec<_>>(),
            );
            let size = Tensor::<(), S>::zeros(&model.extents).shape();
            (view.crop(&origin, Size::of(size)), model)
        }
        _ => {
            let order = dice.shuffled(view.rank());
            (
                view.permute(Permutation::new(&order)),
                model.permute(&order),
            )
        }
    };
    (view.into_dyn(), model)
}

/// Runs `write` on a strided view into a larger buffer, which must then hold `expected` there and
/// be untouched everywhere else.
pub fn check_write<const N: usize, S: Shape>(
    dice: &mut Dice,
    expected: &Model<[u8; N]>,
    write: impl FnOnce(ViewMut<[u8; N], S>),
) {
    let (extents, rank) = (&expected.extents, expected.extents.len());
    let order = if dice.one_in(3) {
        dice.shuffled(rank)
    } else {
        (0..rank).collect()
    };
    let (mut strides, mut first, mut span) = (vec![0; rank], 0, 1);
    let mut elements = 1;
    for &axis in order.iter().rev() {
        // Gaps multiply from axis to axis, so they stop once the buffer is sparse.
        let roomy = span <= 4 * elements;
        let step = if roomy && dice.one_in(3) {
            dice.step()
        } else {
            1
        };
        let gap = if roomy {
            dice.pick(&[0, 0, 0, 1, 5])
        } else {
            0
        };
        strides[axis] = (span + gap) as isize * step;
        elements *= extents[axis].max(1);
        let reach = strides[axis].unsigned_abs() * extents[axis].saturating_sub(1);
        first += if step < 0 { reach } else { 0 };
        span += reach + if step.abs() > 1 { dice.below(2) } else { 0 };
    }
    let skew = 1 + dice.below(32);
    let mut bytes = vec![0xa5; skew + N * span + 32];
    let mut wanted = bytes.clone();
    let places = Model::from_fn(extents.clone(), |index| {
        index
            .iter()
            .zip(&strides)
            .fold(first as isize, |place, (&i, &stride)| {
                place + i as isize * stride
            })
    });
    for (&place, element) in places.elements.iter().zip(&expected.elements) {
        wanted[skew + N * place as usize..][..N].copy_from_slice(element);
    }
    write(
        ViewMut::from_strided(bytes[skew..].as_chunks_mut().0, extents, &strides, first).unwrap(),
    );
    assert!(bytes == wanted, "extents {extents:?}, strides {strides:?}");
}

/// A tensor, and what it should hold.
type Modelled<T> = (Tensor<T, DynRank>, Model<T>);

/// The copies that keep the rank, and so run on a static one too.
fn copy<const N: usize, S: Shape<Erased = S>>(
    dice: &mut Dice,
    view: View<[u8; N], S>,
    model: &Model<[u8; N]>,
) -> Option<Modelled<[u8; N]>> {
    let (rank, value) = (view.rank(), dice.bytes());
    let (tensor, model) = match dice.below(8) {
        0..3 => {
            let most = if rank > 3 { 1 } else { dice.pick(&[1, 3, 9]) };
            let mut width = |_| {
                if dice.one_in(2 + rank / 3) {
                    (0, 0)
                } else {
                    (dice.below(most + 1), dice.below(most + 1))
                }
            };
            let (widths, mode): (Vec<_>, _) =
                ((0..rank).map(&mut width).collect(), any_mode(dice, value));
            let padded = view.try_pad_with(|axis, _| widths[axis], mode);
            let Some(model) = model.pad(&widths, mode) else {
                assert!(matches!(padded, Err(Error::EmptyAxis { .. })));
                return None;
            };
            let origin: Vec<_> = widths
                .iter()
                .map(|&(before, _)| -(before as isize))
                .collect();
            check_write::<N, S>(dice, &model, |mut target| {
                view.crop_padded_into(&mut target, &origin, mode)
            });
            (padded.unwrap(), model)
        }
        3 if rank > 0 => {
            let (axis, mut positions) = (dice.below(rank), all(&model.extents));
            let (span, taken) = range(dice, model.extents[axis]);
            positions[axis] = taken;
            (
                concat(axis, (view, view.slice_axis(axis, span))),
                model.concat(&model.take(&positions), axis),
            )
        }
        4 => {
            let filled = Model::from_fn(model.extents.clone(), |_| value);
            check_write::<N, S>(dice, &filled, |mut target| target.fill(value));
            check_write::<N, S>(dice, model, |mut target| {
                zip((view,)).map_into(&mut target, |(x,)| x)
            });
            (view.map(|x| x), model.clone())
        }
        _ => {
            check_write::<N, S>(dice, model, |mut target| target.assign(&view));
            (view.to_tensor(), model.clone())
        }
    };
    Some((tensor.into_dyn(), model))
}

/// Calls `$function` on `$view` at its static rank if `$typed`, and as it is otherwise.
macro_rules! at_any_rank {
    ($typed:expr, $function:ident($dice:expr, $view:expr, $model:expr)) => {
        if $typed && $view.rank() <= 8 {
            rankwise::with_rank!($view, view => $function($dice, view, $model)).unwrap()
        } else {
            $function($dice, $view, $model)
        }
    };
}

fn chain<const N: usize, const TYPED: bool>(
    dice: &mut Dice,
    view: View<[u8; N], DynRank>,
    model: &Model<[u8; N]>,
    steps: usize,
) {
    compare(view, model);
    if steps == 0 || is_large(&model.extents) {
        return;
    }
    let next = |dice: &mut Dice, (view, model): (View<[u8; N], DynRank>, Model<[u8; N]>)| {
        chain::<N, TYPED>(dice, view, &model, steps - 1)
    };
    // The last step is a copy, so that each chain of views reaches a kernel.
    let step = match if steps == 1 { 9 } else { dice.below(10) } {
        0..2 => slice(dice, view, model),
        2..5 => at_any_rank!(TYPED, same_rank(dice, view, model)),
        5 => {
            let mut extents: Vec<_> = model
                .extents
                .iter()
                .map(|&extent| {
                    if extent == 1 {
                        dice.pick(&[1, 2, 3, 17])
                    } else {
                        extent
                    }
                })
                .collect();
            extents.splice(..0, (0..dice.below(2)).map(|_| dice.below(4)));
            if extents.len() > 12 || is_large(&extents) {
                return;
            }
            (view.broadcast(&extents), model.broadcast(&extents))
        }
        6 => {
            let (mut extents, factor) = (vec![model.elements.len()], 1 + dice.below(4));
            if extents[0].is_multiple_of(factor) {
                extents = vec![extents[0] / factor, factor];
            }
            let (copy, model) = (
                view.to_tensor(),
                Model {
                    extents,
                    ..model.clone()
                },
            );
            let view = view
                .try_reshape(&model.extents)
                .unwrap_or_else(|_| copy.reshape(&model.extents));
            return next(dice, (view, model));
        }
        7 if !model.extents.is_empty() => {
            let (axis, mut positions) = (dice.below(view.rank()), all(&model.extents));
            let extent = model.extents[axis];
            positions[axis] = (0..dice.below(2 * extent + 1))
                .map(|_| dice.below(extent))
                .collect();
            let gathered = view.gather(axis, &Tensor::from(positions[axis].clone()));
            return next(dice, (gathered.view(), model.take(&positions)));
        }
        _ => {
            if let Some((tensor, model)) = at_any_rank!(TYPED, copy(dice, view, model)) {
                next(dice, (tensor.view(), model));
            }
            return;
        }
    };
    next(dice, step);
}

fn start<const N: usize, const TYPED: bool>(dice: &mut Dice) {
    let most = if dice.one_in(200) {
        MOST_ELEMENTS
    } else if dice.one_in(10) {
        3000
    } else {
        200
    };
    let model = Model::from_fn(dice.extents(most), |_| dice.bytes());
    // The data starts at any address, and ends where its allocation does.
    let skew = dice.below(32);
    let bytes = [&[0; 32][..skew], model.elements.as_flattened()]
        .concat()
        .into_boxed_slice();
    let view = View::from_slice(bytes[skew..].as_chunks().0, &model.extents).unwrap();
    let steps = 1 + dice.below(4);
    chain::<N, TYPED>(dice, view, &model, steps);
}

proptest! {
    #![proptest_config(seeded(10_000))]

    #[test]
    fn chains_agree_with_the_model(seed in any::<u64>().no_shrink()) {
        let dice = &mut Dice(seed);
        let starts: [fn(&mut Dice); 8] = [
            start::<1, false>, start::<2, false>, start::<3, false>, start::<4, false>,
            start::<8, false>, start::<12, false>, start::<16, false>, start::<4, true>,
        ];
        let start = dice.pick(&starts);
        let sets = Vec::from_iter(rankwise::__private::Isa::all());
        sets[dice.below(sets.len())].force(|| start(dice))
    }
}
