//! Sums and means of complex numbers. The parts do not mix, so the real kernels add them.

use super::parts::pairs;
use crate::kernel::reduce::reducer::Reducer;
use crate::shape::shape_of;
use crate::tensor::owned::with_room;
use crate::tensor::reduce::folded::Reduction;
use crate::tensor::reduce::planned::reduce_axes;
use crate::tensor::reduce::summable::Results;
use crate::{DynRank, Error, Float, Shape, Tensor, TensorRef, View};
use alloc::vec::Vec;
use core::ops::Range;
use num_complex::Complex;

/// Reduces all of `tensor`, for an operation called `op`.
pub fn of_all<R: Reducer<F, Output = F>, F: Float, S: Shape>(
    op: &'static str,
    tensor: &TensorRef<Complex<F>, S>,
) -> Result<Complex<F>, Error> {
    let whole = tensor.view().into_dyn();
    Ok(by_parts::<R, F>(op, tensor.lend_threads(&whole), 0..whole.rank())?[0])
}

pub fn along<R: Reducer<F, Output = F>, F: Float, S: Shape, O: Shape>(
    of: &Reduction<Complex<F>, S, O>,
) -> Results<Complex<F>, O> {
    let whole = of.tensor.view().into_dyn();
    let results = by_parts::<R, F>(of.op, of.tensor.lend_threads(&whole), of.axes.clone())?;
    Tensor::new(of.op, results, of.shape)
}

/// A result for each position on the axes other than `axes`.
fn by_parts<R: Reducer<F, Output = F>, F: Float>(
    op: &'static str,
    tensor: &TensorRef<Complex<F>, DynRank>,
    axes: Range<usize>,
) -> Result<Vec<Complex<F>>, Error> {
    let reduce = |reals: View<F, DynRank>| {
        let extents = reals.extents();
        let count: usize = extents[..axes.start]
            .iter()
            .chain(&extents[axes.end..])
            .product();
        let shape: (usize,) = shape_of(op, &[count])?;
        reduce_axes::<R, F, _, _>(op, reals.on(tensor.threads()), axes.clone(), shape)
    };
    if let Some(pairs) = pairs(tensor.view()) {
        // The results are allocated with no spare room, so their buffer holds whole pairs.
        return Ok(bytemuck::cast_vec(reduce(pairs)?.into_vec()));
    }
    let (real, imag) = (reduce(tensor.real())?, reduce(tensor.imag())?);
    let mut results = with_room(op, real.len())?;
    results.extend(
        real.iter()
            .zip(imag.iter())
            .map(|(&re, &im)| Complex { re, im }),
    );
    Ok(results)
}
