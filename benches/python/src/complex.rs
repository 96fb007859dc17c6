//! Sums and products of complex numbers, beside NumPy and its BLAS.

use crate::peer::Peer;
use num_complex::Complex;
use rankwise::{Arithmetic, Float, Storable, prelude::*};
use serde_json::json;
use std::error::Error;

/// NumPy's expression on a tensor `a` and its copy `b`, and ours.
type Job<T> = (&'static str, fn(View2<T>, View2<T>) -> Tensor<T, DynRank>);

pub fn race<F: Float>(peer: &mut Peer) -> Result<(), Box<dyn Error>>
where
    Complex<F>: Arithmetic<Real = F> + Storable<Sum = Complex<F>, Mean = Complex<F>>,
{
    fn scalar<T: Clone>(value: T) -> Tensor<T, DynRank> {
        Tensor::full((), value).into_dyn()
    }
    let passes: [Job<Complex<F>>; _] = [
        ("a.sum()", |a, _| scalar(a.sum())),
        ("a.sum(0)", |a, _| a.sum_axis(0).into_dyn()),
        ("a.sum(1)", |a, _| a.sum_axis(1).into_dyn()),
        ("a[:, ::2].sum()", |a, _| scalar(a.slice(t![:, ::2]).sum())),
        ("a.mean()", |a, _| scalar(a.mean())),
        ("a.prod()", |a, _| scalar(a.product())),
        ("a.prod(0)", |a, _| a.product_axis(0).into_dyn()),
        ("a.cumsum(0)", |a, _| a.cumsum(0).into_dyn()),
        ("a.cumsum(1)", |a, _| a.cumsum(1).into_dyn()),
        ("a @ b[0]", |a, b| a.matmul(&b.slice(t![0])).into_dyn()),
        ("a[0] @ b", |a, b| a.slice(t![0]).matmul(&b).into_dyn()),
    ];
    let products: [Job<Complex<F>>; _] = [
        ("a @ b", |a, b| a.matmul(&b).into_dyn()),
        ("a @ b.T", |a, b| a.matmul(&b.transpose()).into_dyn()),
    ];
    for (jobs, sides) in [(&passes[..], &[100, 1000][..]), (&products, &[16, 64, 512])] {
        for &side in sides {
            // On the unit circle, a long product neither overflows nor vanishes.
            let a = Tensor2::from_fn([side, side], |[i, j]| {
                Complex::cis(F::cast((i * 7 + j * j) % 1009))
            });
            let (b, source) = (a.clone(), a.clone().into_dyn());
            let tolerance = (side * side) as f64 * F::epsilon().cast_to::<f64>();
            for (text, ours) in jobs {
                let name = format!("{} [{side}, {side}], `{text}`", <Complex<F>>::ELEMENT_TYPE);
                let job = (&source, json!({"complex": text}));
                peer.race(&name, job, tolerance, &|| ours(a.view(), b.view()))?;
            }
        }
    }
    Ok(())
}
