//! The results of NumPy, from `tests/recorded/complex.npz`.

use num_complex::Complex;
use rankwise::{Arithmetic, Float, Storable, npz::Archive, prelude::*};

fn check<F: Float>(dtype: &str)
where
    Complex<F>: Arithmetic<Real = F> + Storable<Sum = Complex<F>, Mean = Complex<F>>,
{
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/recorded/complex.npz");
    let mut archive = Archive::open(path).unwrap();
    let mut load = |name: &str| -> Tensor<Complex<F>, DynRank> {
        archive.load(&format!("{name}_{dtype}")).unwrap()
    };
    let [x, y, special]: [Tensor2<_>; 3] =
        ["x", "y", "special"].map(|name| load(name).into_shape());
    assert_eq!(load("x_big_fortran"), x.clone().into_dyn());
    let scalar = |z| Tensor::full((), z).into_dyn();
    for (name, found) in [
        ("sum", scalar(x.sum())),
        ("mean", scalar(x.mean())),
        ("prod", scalar(x.product())),
        ("sum_0", x.sum_axis(0).into_dyn()),
        ("sum_1", x.sum_axis(1).into_dyn()),
        ("mean_0", x.mean_axis(0).into_dyn()),
        ("mean_1", x.mean_axis(1).into_dyn()),
        ("prod_0", x.product_axis(0).into_dyn()),
        ("prod_1", x.product_axis(1).into_dyn()),
        ("cumsum_0", x.cumsum(0).into_dyn()),
        ("cumsum_1", x.cumsum(1).into_dyn()),
        ("matmul", x.matmul(&y).into_dyn()),
        ("matvec", x.matmul(&y.slice(t![:, 0])).into_dyn()),
        ("vecmat", x.slice(t![0]).matmul(&y).into_dyn()),
        ("einsum", einsum!(x, y, x, "i k, k j, i k -> j").into_dyn()),
        ("special_sum", special.sum_axis(1).into_dyn()),
        ("special_cumsum", special.cumsum(1).into_dyn()),
    ] {
        let expected = load(name);
        assert_eq!(found.extents(), expected.extents(), "{name}");
        let finite = expected.iter().filter(|z| z.norm().is_finite());
        let limit =
            F::cast(16) * F::epsilon() * finite.fold(F::zero(), |most, z| most.max(z.norm()));
        let is_near = |a: F, b: F| a == b || (a - b).abs() <= limit || (a.is_nan() && b.is_nan());
        for (a, b) in found.iter().zip(expected.iter()) {
            assert!(
                is_near(a.re, b.re) && is_near(a.im, b.im),
                "{name}: {a:?} for {b:?}"
            );
        }
    }
}

#[test]
fn single_precision_matches_numpy() {
    check::<f32>("c8");
}

#[test]
fn double_precision_matches_numpy() {
    check::<f64>("c16");
}
