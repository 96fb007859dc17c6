//! `matmul` and `einsum!`, against plain loops.

use super::whole;
use num_complex::{Complex, Complex32, Complex64};
use rankwise::{Arithmetic, Float, prelude::*};

fn by_loops<T: Arithmetic>(a: View2<T>, b: View2<T>) -> Tensor2<T> {
    Tensor2::from_fn([a.extent(0), b.extent(1)], |[i, j]| {
        (0..a.extent(1)).fold(T::default(), |sum, k| sum + a[[i, k]] * b[[k, j]])
    })
}

/// Calls `check` with a copy of `matrix` in row-major order, in column-major order, and with gaps
/// and negative strides.
fn in_layouts<T: Arithmetic>(matrix: &Tensor2<T>, check: &mut dyn FnMut(ViewMut2<T>)) {
    check(matrix.clone().view_mut());
    check(matrix.transpose().to_tensor().view_mut().transpose());
    let mut larger = Tensor2::zeros([matrix.extent(0), 2 * matrix.extent(1)]);
    let mut spread = larger.slice_mut(t![::-1, ::-2]);
    spread.assign(matrix);
    check(spread);
}

#[test]
fn products_are_exact_for_every_size_and_layout() {
    fn check<F: Float>()
    where
        Complex<F>: Arithmetic<Real = F>,
    {
        #[rustfmt::skip]
        let sizes = [
            [1, 1, 1], [2, 3, 2], [5, 0, 6], [0, 3, 4], [5, 9, 7], [1, 37, 1], [7, 37, 1], [1, 37, 23],
            [23, 3, 1], [19, 4, 23], [13, 17, 11], [3, 40, 21], [21, 40, 2], [40, 9, 3], [3, 600, 2],
        ];
        for [m, k, n] in sizes {
            let (a, b) = (
                whole::<F, Rank<2>>([m, k]),
                whole::<F, Rank<2>>([n, k]).transpose().flip(0).to_tensor(),
            );
            let expected = by_loops(a.view(), b.view());
            let stale = Tensor2::full([m, n], Complex::new(F::nan(), F::nan()));
            in_layouts(&a, &mut |a| {
                in_layouts(&b, &mut |b| {
                    in_layouts(&stale, &mut |mut out| {
                        a.matmul_into(&mut out, &b);
                        let strides = [a.strides(), b.strides(), out.strides()];
                        assert!(
                            out == expected,
                            "{m} x {k} x {n} with the strides {strides:?}"
                        );
                    });
                });
            });
        }
    }
    check::<f32>();
    check::<f64>();
}

#[test]
fn batches_broadcasts_and_threads() {
    let (a, b): (Tensor3<Complex32>, Tensor3<_>) = (whole([3, 70, 80]), whole([3, 66, 80]));
    let b = b.permute(axes![0, 2, 1]);
    let products = a.par().matmul(&b);
    for i in 0..3 {
        assert!(products.slice(t![i]) == by_loops(a.slice(t![i]), b.slice(t![i])));
    }
    let (left, repeated) = (a.slice(t![0, :9]), b.slice(t![0, :1]).broadcast([80, 66]));
    assert!(left.matmul(&repeated) == by_loops(left, repeated));
}

#[test]
fn einsum_sums_multiplies_and_traces() {
    let (a, b): (Tensor2<Complex64>, Tensor2<_>) = (whole([12, 12]), whole([12, 20]));
    let product = by_loops(a.view(), b.view());
    assert!(einsum!(a, b, "i k, k j -> j i") == product.transpose());
    assert!(einsum!(a, a, b, "i j, j k, k l -> i l") == by_loops(a.view(), product.view()));
    assert_eq!(einsum!(a, "i i ->")[[]], (0..12).map(|i| a[[i, i]]).sum());
    assert_eq!(
        einsum!(b, b, "i j, i j ->")[[]],
        b.iter().map(|z| z * z).sum()
    );
    assert_eq!(einsum!(b, b, "i j, i j -> i j"), b.map(|z| z * z));
}
