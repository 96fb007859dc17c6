//! Reductions, against plain loops.

use super::{c, whole};
use num_complex::{Complex, Complex32, Complex64};
use rankwise::{Float, prelude::*};

fn check<F: Float>(z: View3<Complex<F>>) {
    let (case, zero) = ((z.extents(), z.strides()), Complex::<F>::default());
    assert_eq!(z.sum(), z.fold(zero, |a, b| a + b), "{case:?}");
    for axis in 0..3_usize {
        let sums = z.fold_axis(axis, zero, |a, b| a + b);
        assert!(z.sum_axis(axis) == sums, "{case:?} along {axis}");
        let count = F::cast(z.extent(axis));
        assert!(
            z.mean_axis(axis) == sums.map(|sum| sum / count),
            "{case:?} along {axis}"
        );
    }
    assert!(
        reduce!(z, "a b c -> b", sum) == z.sum_axis(2).sum_axis(0),
        "{case:?}"
    );
}

#[test]
fn sums_are_exact_in_every_layout() {
    fn in_layouts<F: Float>() {
        for extents in [
            [1, 1, 1],
            [2, 3, 5],
            [3, 2, 33],
            [2, 40, 7],
            [1, 3, 301],
            [140, 2, 1],
        ] {
            let z: Tensor3<Complex<F>> = whole(extents);
            check(z.view());
            check(z.permute(axes![2, 0, 1]));
            check(z.slice(t![::-1, :, ::-2]));
            check(z.slice(t![:, :1]).broadcast([extents[0], 35, extents[2]]));
        }
    }
    in_layouts::<f32>();
    in_layouts::<f64>();
}

#[test]
fn products_and_running_sums() {
    let z: Tensor2<Complex64> = whole([5, 19]);
    for axis in 0..2_usize {
        assert_eq!(
            z.product_axis(axis),
            z.fold_axis(axis, Complex64::ONE, |a, b| a * b)
        );
        let sums = z.cumsum(axis);
        assert!(sums.real() == z.real().cumsum(axis) && sums.imag() == z.imag().cumsum(axis));
    }
    let z = Tensor::from([[c(1., 1.), c(0., 2.)], [c(3., 0.), c(1., -1.)]]);
    assert_eq!((z.product(), z.mean()), (c(0., 12.), c(1.25, 0.5)));
    assert_eq!(
        reduce!(z, "a b -> a", prod).to_vec(),
        [c(-2., 2.), c(3., -3.)]
    );
    assert_eq!(
        reduce!(z, "a b -> b", mean).to_vec(),
        [c(2., 0.5), c(0.5, 0.5)]
    );
    assert_eq!(
        reduce!(Tensor::from([[200_u8, 3]]), "a b -> a", prod).to_vec(),
        [600]
    );
}

#[test]
fn no_elements_and_no_axes() {
    let z = Tensor2::<Complex32>::zeros([0, 2]);
    assert_eq!((z.sum(), z.product()), (c(0., 0.), c(1., 0.)));
    assert!(z.mean().re.is_nan() && z.mean().im.is_nan());
    assert_eq!(z.sum_axis(0).to_vec(), [c(0., 0.); 2]);
    assert!(z.sum_axis(1).is_empty() && z.cumsum(0).is_empty());
    assert_eq!(Tensor::full((), c(1., 2.)).sum(), c(1., 2.));
}

#[test]
fn the_highest_rank_leaves_no_axis_for_the_parts() {
    let z: Tensor<Complex32, DynRank> = whole(&[2; DynRank::MAX][..]);
    assert_eq!(z.sum(), z.as_slice().iter().sum());
    assert!(z.sum_axis(3) == z.fold_axis(3, c(0., 0.), |a, b| a + b));
}

#[test]
fn long_sums_are_accurate_and_the_same_on_threads() {
    // A plain loop is wrong in the eleventh digit here, and in the third for `f32`.
    let z = Tensor1::full([1 << 19], Complex64::new(0.1, -0.3));
    assert!((z.sum() / f64::from(1 << 19) - z[[0]]).norm() < 2e-16);
    assert_eq!(Tensor1::full([1 << 19], c(0.1, -0.3)).mean(), c(0.1, -0.3));
    let z = Tensor2::from_fn([3, 100_001], |[i, j]| Complex64::cis((i + j) as f64));
    assert_eq!(
        (z.par().sum(), z.par().sum_axis(1)),
        (z.sum(), z.sum_axis(1))
    );
}
