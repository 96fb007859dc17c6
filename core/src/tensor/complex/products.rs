//! The product of complex elements, which are multiplied as `f64`.

use crate::tensor::reduce::fold::Folder;
use crate::tensor::reduce::folded::Reduction;
use crate::tensor::reduce::numeric::Results;
use crate::{Float, Shape};
use core::{array::from_fn, hint::black_box};
use num_complex::{Complex, Complex64};

/// How many neighbouring products are updated at once, and the number of their parts.
const GROUP: usize = 8;
const LANES: usize = 2 * GROUP;

pub fn products<F: Float, S: Shape, O: Shape>(
    of: &Reduction<Complex<F>, S, O>,
) -> Results<Complex<F>, O> {
    let products = of.fold(Complex64::ONE, Times)?;
    of.finish(products.as_slice(), |product| Ok(cast(product)))
}

#[derive(Clone, Copy)]
struct Times;

impl<F: Float> Folder<Complex64, Complex<F>> for Times {
    #[inline(always)]
    fn one(&mut self, product: Complex64, z: Complex<F>) -> Complex64 {
        product * cast(z)
    }

    /// Written lane by lane, this keeps the parts side by side in the vectors.
    #[inline(always)]
    fn across(&mut self, products: &mut [Complex64], zs: &[Complex<F>]) {
        let (groups, rest) = zs.as_chunks::<GROUP>();
        let (wide, narrow) = products.split_at_mut(GROUP * groups.len());
        for (products, zs) in wide.as_chunks_mut::<GROUP>().0.iter_mut().zip(groups) {
            let old: [f64; LANES] = bytemuck::cast(*products);
            let factors: &[F; LANES] = bytemuck::cast_ref(zs);
            let factors: [f64; LANES] = from_fn(|lane| factors[lane].cast_to());
            let by_real: [f64; LANES] = from_fn(|lane| old[lane] * factors[lane & !1]);
            let by_imaginary: [f64; LANES] = from_fn(|lane| old[lane ^ 1] * factors[lane | 1]);
            *products = bytemuck::cast::<[f64; LANES], _>(from_fn(|lane| match lane % 2 {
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

#[inline(always)]
fn cast<F: Float, G: Float>(z: Complex<F>) -> Complex<G> {
    Complex::new(z.re.cast_to(), z.im.cast_to())
}
