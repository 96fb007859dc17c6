//! Convolutions and narrow weights against loops, with random extents and layouts.
//!
//! The elements are small whole numbers, so that sums and products are exact in any order.

use crate::dice::Dice;
use half::{bf16, f16};
use rankwise::prelude::*;
use rankwise::{Float, Number, Permutation, Quantization, Quantized, QuantizedElement, Scalar};

/// Runs `check` on this many seeds, each with one of the instruction sets in turn.
fn for_seeds(count: u64, check: impl Fn(&mut Dice)) {
    let count = std::env::var("PROPTEST_CASES").map_or(count, |cases| cases.parse().unwrap());
    let sets = Vec::from_iter(rankwise::__private::Isa::all());
    for (seed, set) in (0..count).zip(sets.iter().cycle()) {
        set.force(|| check(&mut Dice(seed)));
    }
}

/// Random numbers whose axes lie in memory in any order, and at times reversed or with gaps.
struct Scattered<T> {
    storage: Tensor<T, DynRank>,
    order: Vec<usize>,
    steps: Vec<isize>,
}

impl<T: Scalar> Scattered<T> {
    fn new(dice: &mut Dice, extents: &[usize]) -> Self {
        let order = match dice.one_in(2) {
            true => Vec::from_iter(0..extents.len()),
            false => dice.shuffled(extents.len()),
        };
        let is_dense = !dice.one_in(3);
        let steps = Vec::<isize>::from_iter(extents.iter().map(|_| {
            if is_dense {
                1
            } else {
                dice.pick(&[1, 1, -1, 2])
            }
        }));
        let mut stored = extents.to_vec();
        for ((&extent, step), &place) in extents.iter().zip(&steps).zip(&order) {
            stored[place] = extent * step.unsigned_abs();
        }
        let values = Tensor::<u8, DynRank>::from_fn(&stored, |_| dice.below(4) as u8);
        Self {
            storage: values.cast(),
            order,
            steps,
        }
    }

    fn view(&self) -> View<'_, T, DynRank> {
        let permuted = self.storage.permute(Permutation::new(&self.order));
        let items = Vec::from_iter(self.steps.iter().map(|step| format!("::{step}")));
        permuted.slice(items.join(",").parse().unwrap())
    }
}

/// The definition of a product of two operands, in row-major order. Each letter is an axis.
fn by_loops(pattern: &str, operands: [View<f32, DynRank>; 2]) -> Vec<f32> {
    let pattern = pattern.replace(' ', "").replace("->", ",");
    let terms = Vec::from_iter(pattern.split(',').map(str::as_bytes));
    let (mut extents, mut strides) = ([1; 256], [[0; 3]; 256]);
    for (term, operand) in terms.iter().zip(&operands) {
        term.iter()
            .zip(operand.extents().iter())
            .for_each(|(&axis, &extent)| extents[usize::from(axis)] = extent);
    }
    let mut lens = [1; 3];
    for (number, term) in terms.iter().enumerate() {
        for axis in term.iter().rev().map(|&axis| usize::from(axis)) {
            strides[axis][number] = lens[number];
            lens[number] *= extents[axis];
        }
    }
    fn add(axes: &[(usize, [usize; 3])], at: [usize; 3], sides: &[Vec<f32>; 2], sums: &mut [f32]) {
        let ((extent, [left, right, out]), inner) = (axes[0], &axes[1..]);
        for turn in 0..extent {
            let at = [
                at[0] + turn * left,
                at[1] + turn * right,
                at[2] + turn * out,
            ];
            match inner.is_empty() {
                true => sums[at[2]] += sides[0][at[0]] * sides[1][at[1]],
                false => add(inner, at, sides, sums),
            }
        }
    }
    let mut axes = Vec::from_iter(
        extents
            .into_iter()
            .zip(strides)
            .filter(|(extent, _)| *extent != 1),
    );
    axes.push((1, [0; 3]));
    axes.sort();
    let mut sums = vec![0.0; lens[2]];
    add(
        &axes,
        [0; 3],
        &operands.map(|operand| operand.to_vec()),
        &mut sums,
    );
    sums
}

/// Extents around the sizes of vectors, tiles and blocks, whose product is at most `most`.
fn extents<const N: usize>(dice: &mut Dice, mut most: usize) -> [usize; N] {
    let mut extents = [1; N];
    for axis in dice.shuffled(N) {
        let bound = dice.pick(&[2, 4, 9, 9, 20, 40, 70, 140, 1200]);
        extents[axis] = (bound - dice.below(bound / 2 + 1)).min(most);
        most /= extents[axis];
    }
    extents
}

fn convolutions<T: Number>(dice: &mut Dice) {
    let [size, step] = [dice.pick(&[1, 2, 3, 3]), dice.pick(&[1, 1, 2])];
    let [b, c, o, h, w] = extents(dice, 60_000 / (size * size));
    let image = Scattered::<T>::new(dice, &[b, c, (h - 1) * step + size, (w - 1) * step + size]);
    let image = image.view().into_shape::<Rank<4>>();
    let patches = image
        .sliding_windows(windows![_, _, size;step, size;step])
        .into_dyn();
    macro_rules! agrees {
        ($pattern:literal, $swapped:literal, $extents:expr) => {{
            let other = Scattered::<T>::new(dice, &$extents);
            let (other, layouts) = (other.view(), (patches.extents(), patches.strides()));
            let expected = by_loops($pattern, [patches.cast().view(), other.cast().view()]);
            let found = match dice.one_in(2) {
                true => einsum!(patches, other, $pattern),
                false => einsum!(other.par(), patches, $swapped),
            };
            assert!(
                found.cast::<f32>().as_slice() == expected,
                "{} on {layouts:?} and {:?}",
                $pattern,
                other.strides()
            );
        }};
    }
    match dice.below(8) {
        0 | 1 => agrees!(
            "b c h w i j, o c i j -> b o h w",
            "o c i j, b c h w i j -> b o h w",
            [o, c, size, size]
        ),
        2 => agrees!(
            "b c h w i j, i j c o -> b h w o",
            "i j c o, b c h w i j -> b h w o",
            [size, size, c, o]
        ),
        3 => agrees!(
            "b c h w i j, c i j -> b c h w",
            "c i j, b c h w i j -> b c h w",
            [c, size, size]
        ),
        4 => agrees!(
            "b c h w i j, c i j -> b h w c",
            "c i j, b c h w i j -> b h w c",
            [c, size, size]
        ),
        5 => agrees!(
            "g c h w i j, g o c i j -> g o h w",
            "g o c i j, g c h w i j -> g o h w",
            [b, o, c, size, size]
        ),
        // The gradients of the filters, which sum over the whole image.
        6 => agrees!(
            "b c h w i j, b o h w -> o c i j",
            "b o h w, b c h w i j -> o c i j",
            [b, o, h, w]
        ),
        _ => agrees!(
            "b c h w i j, b c h w -> c i j",
            "b c h w, b c h w i j -> c i j",
            [b, c, h, w]
        ),
    }
}

#[test]
fn convolutions_agree_with_loops() {
    for_seeds(150, convolutions::<f32>);
    for_seeds(50, convolutions::<f64>);
    for_seeds(40, convolutions::<i32>);
}

/// Multiplies by `weights`, which stand for `reals`, into a new tensor and into a strided one.
fn assert_product(
    x: View<f32, DynRank>,
    weights: &(impl rankwise::Weights<f32, Shape = DynRank> + ?Sized),
    reals: Tensor<f32, DynRank>,
) {
    let (layouts, batch) = ((x.extents(), x.strides(), reals.extents()), x.extent(0));
    let reals = reals
        .broadcast([batch, reals.extent(1), reals.extent(2)])
        .into_dyn();
    let expected = by_loops("b m k, b k n -> b m n", [x, reals]);
    assert!(
        x.par().matmul(weights).as_slice() == expected,
        "{layouts:?}"
    );

    let mut canvas = Tensor3::full([reals.extent(2), 2 * x.extent(1), batch], f32::NAN);
    x.matmul_into(&mut canvas.slice_mut(t![::-1, ::2]).transpose(), weights);
    assert!(
        canvas.slice(t![::-1, ::2]).transpose().to_vec() == expected,
        "{layouts:?}"
    );
    assert!(canvas.slice(t![.., 1::2]).iter().all(|x| x.is_nan()));
}

fn floats<W: Scalar>(dice: &mut Dice, x: View<f32, DynRank>, extents: &[usize])
where
    TensorRef<W, DynRank>: rankwise::Weights<f32, Shape = DynRank>,
{
    let weights = Scattered::<W>::new(dice, extents);
    assert_product(x, &*weights.view(), weights.view().cast());
}

fn quantized<W: QuantizedElement>(dice: &mut Dice, x: View<f32, DynRank>, extents: &[usize]) {
    let (weights, axis) = (Scattered::<W>::new(dice, extents), dice.below(4));
    let (count, most_zero_point) = (
        extents.get(axis).copied().unwrap_or(1),
        dice.pick(&[1, 1, 4]),
    );
    let scales = Tensor1::from_fn([count], |_| dice.pick(&[0.5, 1.0, 2.0]));
    let zero_points = Tensor1::from_fn([count], |_| dice.below(most_zero_point)).cast::<W>();
    let quantization = match axis {
        3 => Quantization::per_tensor(scales[[0]], zero_points[[0]]),
        _ => Quantization::per_axis(axis, scales.as_slice(), zero_points.as_slice()),
    };
    let reals = Tensor::<f32, DynRank>::from_fn(extents, |index| {
        let channel = [index.get(axis).copied().unwrap_or(0)];
        (f32::cast(weights.view()[&index[..]]) - f32::cast(zero_points[channel])) * scales[channel]
    });
    assert_product(
        x,
        &Quantized::new(weights.view(), &quantization.unwrap()).unwrap(),
        reals,
    );
}

#[test]
fn narrow_weights_agree_with_loops() {
    for_seeds(240, |dice| {
        let (batch, rows) = (dice.pick(&[1, 1, 1, 2]), dice.pick(&[1, 1, 2, 3, 4, 5, 13]));
        let long = dice.pick(&[0, 1, 7, 64, 65, 100, 200, 530, 4200]);
        let short = 1 + dice.below((30_000 / (rows * long + 1)).clamp(2, 120));
        let [terms, columns] = dice.pick(&[[long, short], [short, long]]);
        let x = Scattered::<f32>::new(dice, &[batch, rows, terms]);
        let extents = [dice.pick(&[1, batch]), terms, columns];
        let check = dice.pick(&[
            floats::<f32>,
            floats::<f16>,
            floats::<bf16>,
            quantized::<i8>,
            quantized::<i8>,
            quantized::<u8>,
            quantized::<i32>,
        ]);
        check(dice, x.view(), &extents);
    });
}

#[test]
fn each_weight_is_converted_exactly() {
    let all_bits = || {
        (0..=u16::MAX)
            .step_by(7)
            .chain([0x7c00, 0xfc00, 0x7f80, 0xff80, 0x7bff])
    };
    let (halves, brains) = (
        Tensor::from_iter(all_bits().map(f16::from_bits)),
        Tensor::from_iter(all_bits().map(bf16::from_bits)),
    );
    let bytes = Tensor::from_iter(i8::MIN..=i8::MAX);
    let quantized = Quantized::new(
        bytes.slice(t![None]),
        &Quantization::per_tensor(1.0, 0).unwrap(),
    )
    .unwrap();
    let assert_same = |found: Tensor2<f32>, expected: Tensor1<f32>| {
        let is_same = zip((found, expected)).map(|(a, b)| a == b || (a.is_nan() && b.is_nan()));
        assert!(is_same.all());
    };
    rankwise_tests::on_each_path(|| {
        for ones in [Tensor2::full([1, 1], 1.0_f32), Tensor2::full([5, 1], 1.0)] {
            assert_same(
                ones.matmul(&halves.slice(t![None])),
                halves.map(f16::to_f32),
            );
            assert_same(
                ones.matmul(&brains.slice(t![None])),
                brains.map(bf16::to_f32),
            );
            assert_same(ones.matmul(&quantized), bytes.map(f32::from));
        }
    });
}

#[test]
fn weights_of_many_blocks_with_a_scale_each() {
    // Gathering by a matrix of indices spreads the scales over both axes.
    let scales = Quantization::per_axis(0, &[0.5, 1.0, 2.0], &[1, 0, -2]).unwrap();
    let table = Quantized::new(Tensor::from([3_i8, -2, 1]), &scales).unwrap();
    let indices = Tensor2::from_fn([600, 130], |[k, n]| (k * k + n) % 3);
    let reals = indices.map(|index| [1.0, -2.0, 6.0][index]).into_dyn();
    let weights = table.gather(Axis::<0>, &indices).try_into_shape().unwrap();
    for rows in [1, 7] {
        let x = Tensor2::from_fn([rows, 600], |[m, k]| ((m + k) % 5) as f32).into_dyn();
        let expected = by_loops("m k, k n -> m n", [x.view(), reals.view()]);
        let found: Tensor<f32, DynRank> = x.matmul::<DynRank>(&weights);
        assert_eq!(found.as_slice(), expected);
    }
}

#[test]
fn sums_of_halves_grow_past_their_own_precision() {
    // An `f16` that has reached 2048 stays there when 1 is added.
    let ones = Tensor1::full([5000], f16::ONE);
    assert_eq!(ones.matmul(&ones)[[]].to_f32(), 5000.0);

    let image = Tensor2::from_fn([200, 190], |[y, x]| f16::from_f32(((y * y + x) % 5) as f32));
    let (patches, filter) = (
        image.sliding_windows(windows![3, 3]),
        Tensor2::full([3, 3], f16::ONE),
    );
    let expected = by_loops(
        "h w i j, i j -> h w",
        [
            patches.cast().view().into_dyn(),
            filter.cast().view().into_dyn(),
        ],
    );
    assert_eq!(
        einsum!(patches, filter, "h w i j, i j -> h w")
            .cast::<f32>()
            .as_slice(),
        expected
    );
}
