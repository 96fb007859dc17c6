use crate::refusal;
use crate::strategies::{extents, gathering, slicing};
use proptest::prelude::*;
use rankwise::grad;
use rankwise::prelude::*;
use rankwise_tests::{counting, seeded};

type Dyn = Tensor<i64, DynRank>;

/// Scattered values, so that no two sums agree by symmetry.
fn noise(extents: &[usize], seed: i64) -> Dyn {
    counting(extents).map(|i| (i + seed).pow(3) % 1009)
}

/// Checks `⟨f(x), y⟩ = ⟨x, fᵀ(y)⟩`.
fn check(extents: &[usize], f: impl Fn(&Dyn) -> Dyn, adjoint: impl Fn(DynRank, &Dyn) -> Dyn) {
    let dot = |a: &Dyn, b: &Dyn| a.iter().zip(b.iter()).map(|(a, b)| a * b).sum::<i64>();
    let x = noise(extents, 11);
    let output = f(&x);
    let y = noise(&output.extents(), 503);
    let back = adjoint(x.shape(), &y);
    assert_eq!(back.extents(), extents);
    assert_eq!(dot(&output, &y), dot(&x, &back));
}

const MODES: [PadMode<i64>; 5] = [
    PadMode::Constant(0),
    PadMode::Edge,
    PadMode::Reflect,
    PadMode::Symmetric,
    PadMode::Wrap,
];

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn slice((extents, slice) in slicing()) {
        check(&extents, |x| x.slice(slice).to_tensor(), |shape, y| grad::slice(shape, slice, y));
    }

    #[test]
    fn crop(size in extents(), before in [0..3_usize, 0..3, 0..3, 0..3], after in 0..3_usize) {
        let origin = &before[..size.len()];
        let extents: Vec<_> = size.iter().zip(origin).map(|(len, start)| start + len + after).collect();
        let size = Size::of(counting::<DynRank>(&size).shape());
        check(&extents, |x| x.crop(origin, size).to_tensor(), |shape, y| grad::view(shape, |x| x.crop(origin, size), y));
        check(&extents, |x| x.center_crop(size).to_tensor(), |shape, y| grad::view(shape, |x| x.center_crop(size), y));
    }

    #[test]
    fn pad(extents in [1..4_usize, 1..4, 1..4], [a, b, c, d] in [0..9, 0..9, 0..9, 0..9], mode in 0..MODES.len()) {
        let (widths, mode) = (pad![(a, b), 0, (c, d)], MODES[mode]);
        check(&extents, |x| x.pad(widths, mode), |shape, y| grad::pad(shape, widths, mode, y));
    }

    #[test]
    fn crop_padded(extents in [1..5_usize, 1..5], origin in [-7..7_isize, -7..7], [h, w] in [0..9, 0..9], mode in 0..MODES.len()) {
        let mode = MODES[mode];
        check(&extents, |x| x.crop_padded(origin, size![h, w], mode), |shape, y| grad::crop_padded(shape, origin, mode, y));
    }

    #[test]
    fn gather((extents, axis, indices) in gathering()) {
        check(&extents, |x| x.gather(axis, &indices), |shape, y| grad::gather(shape, axis, &indices, y));
    }
}

#[test]
fn a_gradient_is_never_broadcast() {
    let one = Tensor1::full([1], 1.0);
    assert_eq!(
        refusal(grad::try_slice(shape![4], t![1..], &one)),
        "grad::slice: expected extent 3 on axis 0, found 1"
    );
    assert!(grad::try_pad(shape![4], pad![1], PadMode::Edge, &one).is_err());
    assert!(grad::try_gather(shape![4], 0, &Tensor::from([0, 1]), &one).is_err());
}

#[test]
fn far_windows_and_empty_inputs() {
    let y = Tensor::from([1, 2]);
    assert_eq!(
        grad::crop_padded(shape![2], [isize::MIN], PadMode::Constant(7), &y).to_vec(),
        [0, 0]
    );
    assert_eq!(
        grad::crop_padded(shape![2], [isize::MIN], PadMode::Edge, &y).to_vec(),
        [3, 0]
    );
    assert_eq!(
        grad::pad(shape![0], pad![1], PadMode::Constant(7), &y).extents(),
        [0]
    );
    assert!(grad::try_pad(shape![0], pad![1], PadMode::Wrap, &y).is_err());
}
