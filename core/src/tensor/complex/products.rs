//! The product of complex elements, in their own precision as in NumPy. Multiplying `Complex32`
//! as `f64` would take three times as long along an outer axis.

use crate::tensor::reduce::fold::Folder;
use crate::tensor::reduce::folded::Reduction;
use crate::tensor::reduce::summable::Results;
use crate::{Float, Shape};
use core::{array::from_fn, hint::black_box};
use num_complex::Complex;

/// How many neighbouring products are updated at once, and the number of their parts.
const GROUP: usize = 8;
const LANES: usize = 2 * GROUP;

pub fn products<F: Float, S: Shape, O: Shape>(
    of: &Reduction<Complex<F>, S, O>,
) -> Results<Complex<F>, O> {
    of.fold(Complex::new(F::one(), F::zero()), Times)
}

#[derive(Clone, Copy)]
struct Times;

impl<F: Float> Folder<Complex<F>, Complex<F>> for Times {
    #[inline(always)]
    fn one(&mut self, product: Complex<F>, z: Complex<F>) -> Complex<F> {
        product * z
    }

    /// Written lane by lane, this keeps the parts side by side in the vectors.
    #[inline(always)]
    fn across(&mut self, products: &mut [Complex<F>], zs: &[Complex<F>]) {
        let (groups, rest) = zs.as_chunks::<GROUP>();
        let (wide, narrow) = products.split_at_mut(GROUP * groups.len());
        for (products, zs) in wide.as_chunks_mut::<GROUP>().0.iter_mut().zip(groups) {
            let old: [F; LANES] = bytemuck::cast(*products);
            let factors: [F; LANES] = bytemuck::cast(*zs);
            let by_real: [F; LANES] = from_fn(|lane| old[lane] * factors[lane & !1]);
            let by_imaginary: [F; LANES] = from_fn(|lane| old[lane ^ 1] * factors[lane | 1]);
            *products = bytemuck::cast::<[F; LANES], _>(from_fn(|lane| match lane % 2 {
                0 => by_real[lane] - by_imaginary[lane],
                _ => by_real[lane] + by_imaginary[lane],
            }));
            // This stops the compiler from vectorizing across the groups, which shuffles far more.
            black_box(());
        }
        for (product, &z) in narrow.iter_mut().zip(rest) {
            *product = self.one(*product, z);
        }
    }
}
