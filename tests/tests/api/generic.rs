//! Code that is generic over an extent, an axis or a whole shape, with no `where` clause.

use crate::typed;
use rankwise::AxisOf;
use rankwise::prelude::*;
use rankwise_tests::counting;

fn by_constant<const N: usize, const K: usize>(
    x: View<i64, shape![N, 4]>,
    out: &mut Tensor<i64, shape![N, 4]>,
) -> Tensor<i64, shape![K, 4]> {
    out.assign(&x.slice(t![::-1, 1..-1]).pad(pad![0, 1], PadMode::Edge));
    out.slice_mut(t![1.., 0]).assign(&x.slice(t![..-1, 0]));
    let _: View<i64, shape![_, 2]> = x.trim(pad![1, 1]);
    let _: Tensor<i64, shape![_, 4]> = x.pad(pad![1, 0], PadMode::Wrap);
    assert_eq!(out.crop([1, 0], size![{ K }, _]), out.slice(t![1..+{K}]));
    out.slice(t![..{ K }]).to_tensor()
}

fn by_dim<D: Dim>(
    x: View<i64, shape![type D, 4]>,
    mut out: ViewMut<i64, shape![type D, 4]>,
) -> Tensor<i64, shape![2, _]> {
    let padded: Tensor<i64, shape![type D, 4]> =
        x.slice(t![::-1, 1..-1]).pad(pad![0, 1], PadMode::Edge);
    out.assign(&padded);
    out.assign(&padded.view().erase());
    out += x.slice(t![0]);
    let _: View<i64, shape![_, 4]> = x.slice(t![1..]);
    let _: View2<i64> = x.erase();
    let _: Tensor<i64, shape![type D]> = x.permute(axes![1, 0]).sum_axis(Axis::<0>);
    out.center_crop(size![2, x.extent(1)]).to_tensor()
}

#[test]
fn over_a_constant_or_a_dim() {
    let (x, mut out) = (counting(shape![3, 4]), Tensor::zeros(shape![3, 4]));
    assert_eq!(
        by_constant::<3, 2>(x.view(), &mut out).to_vec(),
        [9, 9, 10, 10, 0, 5, 6, 6]
    );
    let expected = [9, 10, 12, 13, 5, 6, 8, 9];
    assert_eq!(by_dim(x.view(), out.view_mut()).to_vec(), expected);
    let mut out = Tensor::zeros([3, 4]);
    assert_eq!(
        by_dim::<usize>(x.view().try_into_shape().unwrap(), out.view_mut()).to_vec(),
        expected
    );
}

fn clear_border<S: Shape>(x: &mut Tensor<i64, S>) {
    let inner = x.slice_with(|_, extent| 1..extent - 1);
    let padded = inner.pad_with(|_, _| (1, 1), PadMode::Constant(0));
    let mut copy = padded.clone();
    copy.assign(&*x);
    assert_eq!(x.center_crop(Size::of(inner.shape())), inner);
    x.assign(&padded);
    *x *= (&copy + 1) - &copy;
}

#[test]
fn over_the_whole_shape_at_every_rank() {
    fn check<S: Shape>(shape: S) {
        let mut x = counting(shape) + 1;
        clear_border(&mut x);
        let centre = shape.extents().iter().product::<usize>() / 2;
        let expected = (0..).map(|i| if i == centre { centre as i64 + 1 } else { 0 });
        assert!(x.iter().copied().eq(expected.take(x.len())));
    }
    check(shape![]);
    check(shape![3]);
    check((3, Const::<3>));
    check(shape![3, 3, 3]);
    check((3, 3, 3, 3));
    check(shape![3, 3, 3, 3, 3]);
    check(shape![3, 3, 3, 3, 3, 3]);
    check(shape![3, 3, 3, 3, 3, 3, 3]);
    check(shape![3, 3, 3, 3, 3, 3, 3, 3]);
    check(counting::<DynRank>([3; 9]).shape());
}

#[test]
fn over_the_axis() {
    fn doubled_total<S: Shape, A: AxisOf<S>>(x: View<i64, S>, axis: A) -> Vec<i64> {
        (x.sum_axis(axis) * 2).into_vec()
    }
    fn stacked<S: Shape>(x: View<i64, S>) -> i64 {
        concat(0, (x, x)).sum()
            + stack(0, [x, x]).max_axis(0).sum()
            + zip((x, x)).map(|(a, b)| a - b).sum()
    }
    let x = counting(shape![2, 2]);
    assert_eq!(
        (
            doubled_total(x.view(), Axis::<0>),
            doubled_total(x.view(), 1)
        ),
        (vec![4, 8], vec![2, 10])
    );
    assert_eq!(stacked(x.view()), 18);
}

#[test]
fn on_extents_past_the_table() {
    let row = counting(shape![768]);
    let vocabulary = row.broadcast(shape![50257, 768]);
    assert_eq!(
        typed::<shape![2]>(vocabulary.slice(t![50256, 766..])),
        [766, 767]
    );
    let _: View<i64, shape![_, 768]> = vocabulary.slice(t![1..]);
    let _: View<i64, shape![50257, 766]> = vocabulary.slice(t![..., 1..-1]);
    let _: View<i64, shape![16, 768]> = vocabulary.center_crop(size![16, _]);

    let mut output = Tensor::<f32, _>::zeros(shape![1, 84, 8400]);
    let boxes: Tensor<f32, shape![4, 8400]> = output.slice(t![0, ..4]) + 1.0;
    output.slice_mut(t![0, -4..]).assign(&boxes);
    let best: Tensor<usize, shape![8400]> = output.slice(t![0, 4..]).argmax_axis(Axis::<0>);
    assert_eq!(best[[8399]], 76);
    let _: Tensor<f32, shape![1, 86, _]> = output.pad(pad![0, 1, 1], PadMode::Edge);
    let _: Tensor<f32, shape![8, 8400]> = concat(Axis::<0>, (&boxes, &boxes));
}

#[derive(Clone, Debug)]
struct Bias<const N: usize>(Tensor<f32, shape![N]>);

#[derive(Clone, Debug)]
struct Layer<S: Shape, const N: usize> {
    weights: Tensor<f32, S>,
    bias: Bias<N>,
}

impl<S: Shape, const N: usize> Layer<S, N> {
    fn tail(&self) -> View<'_, f32, shape![_]> {
        self.bias.0.slice(t![1..])
    }
}

fn corner<'a, T, const N: usize>(x: View<'a, T, shape![N, _]>) -> View<'a, T, shape![2, _]> {
    x.slice(t![..2]).slice(t![.., 1..]).flip(0)
}

#[test]
fn in_structs_and_return_types() {
    let layer = Layer {
        weights: Tensor1::full([1], 0.5),
        bias: Bias(Tensor::from([1.0, 2.0])),
    }
    .clone();
    assert_eq!(
        format!("{layer:?}"),
        "Layer { weights: [0.5], extents = [1], bias: Bias([1.0 2.0], extents = [2]) }"
    );
    assert_eq!((layer.tail().to_vec(), layer.weights.len()), (vec![2.0], 1));
    assert_eq!(
        corner(counting::<shape![3, _]>([3, 2]).view()).to_vec(),
        [3, 1]
    );
}

#[test]
fn a_generic_shape_loses_and_gains_an_axis() {
    fn totals<S: Shape>(x: View<i64, S>) -> Tensor<i64, S::Smaller> {
        x.slice_axis(0, ..).sum_axis(0)
    }
    fn less_totals<S: Shape>(x: View<i64, S>) -> Tensor<i64, S> {
        let totals = totals(x);
        assert_eq!(
            totals.insert_axis(0).broadcast(x.shape()),
            totals.broadcast(x.shape())
        );
        assert_eq!(x.erase() - totals.insert_axis(0), x - &totals);
        x - totals.insert_axis(0)
    }
    fn doubled<S: Shape>(x: View<i64, S>) -> Tensor<i64, S> {
        let batch: Tensor<i64, S::Larger> = x.insert_axis(0) + x;
        batch.sum_axis(0).into_shape()
    }

    axis_names!(Row);
    let x = counting::<shape![Row: 2, 3]>([2, 3]);
    assert_eq!(typed::<Rank<1>>(totals(x.view()).view()), [3, 5, 7]);
    assert_eq!(less_totals(x.view()).to_vec(), [-3, -4, -5, 0, -1, -2]);
    assert_eq!(
        less_totals(x.view().into_dyn()).to_vec(),
        [-3, -4, -5, 0, -1, -2]
    );
    assert_eq!(doubled(x.view()).to_vec(), [0, 2, 4, 6, 8, 10]);

    // The lowest and the highest static rank have no static neighbour on one side.
    assert_eq!(doubled(View::scalar(&4))[[]], 8);
    assert!(View::scalar(&4).try_sum_axis(0).is_err());
    let highest = counting::<Rank<8>>([2, 1, 1, 1, 1, 1, 1, 1]);
    assert_eq!(doubled(highest.view()).to_vec(), [0, 2]);
}
