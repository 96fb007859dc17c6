//! `einsum!` of `f16` and `bf16`. A sum in half precision would stop growing after a few thousand
//! terms, so the operands are converted to `f32`.

use super::axes::{Axes, OP};
use super::pairs::contract;
use crate::kernel::threads::Threads;
use crate::tensor::compute::cast::cast_as;
use crate::tensor::views::regroup::real_parts;
use crate::{Arithmetic, DynRank, Error, Reshape, Split, Tensor, View, ViewMut, zip};
use alloc::vec::Vec;

/// A view whose elements overlap, as windows do, is converted in parts of about this many.
const MOST_CONVERTED: usize = 1 << 18;

/// Writes each element of `result`.
pub fn contract_in_f32<T: Arithmetic>(
    operands: &[View<T, DynRank>],
    axes: &Axes,
    threads: Threads,
    mut result: ViewMut<T, DynRank>,
) -> Result<(), Error> {
    let Some(place) = axis_to_halve(operands, axes) else {
        let widened = operands.iter().map(|&view| cast_as(OP, &real_parts(view)));
        let widened: Vec<Tensor<f32, DynRank>> = widened.collect::<Result<_, _>>()?;
        let views = Vec::from_iter(widened.iter().map(|tensor| tensor.view()));
        let halves: Tensor<T::Real, _> = cast_as(OP, &contract(&views, axes, threads)?)?;
        let halves = halves.try_reshape(result.shape())?;
        return zip((halves,)).try_map_into(&mut result, |(half,)| T::from_real(half));
    };
    let axis = axes.result[place];
    let (whole, mut part) = (axes.extents[axis], axes.clone());
    for range in [0..whole / 2, whole / 2..whole] {
        part.extents[axis] = range.len();
        let mut views = Vec::new();
        for (&view, own) in operands.iter().zip(&axes.operands) {
            let places = (0..own.len()).filter(|&place| own[place] == axis);
            views.push(places.fold(view, |view, place| view.slice_axis(place, range.clone())));
        }
        contract_in_f32(
            &views,
            &part,
            threads,
            result.view_mut().slice_axis(place, range),
        )?;
    }
    Ok(())
}

/// The place in the result of the longest axis that a large operand with overlapping elements has.
fn axis_to_halve<T>(operands: &[View<T, DynRank>], axes: &Axes) -> Option<usize> {
    let overlaps = |view: &View<T, DynRank>| {
        let reach = |(extent, stride): (&usize, &isize)| (extent - 1) * stride.unsigned_abs();
        view.len()
            > 1 + view
                .extents()
                .iter()
                .zip(view.strides())
                .map(reach)
                .sum::<usize>()
    };
    let is_needed = |axis: usize| {
        let mut pairs = operands.iter().zip(&axes.operands);
        pairs
            .any(|(view, own)| own.contains(&axis) && view.len() > MOST_CONVERTED && overlaps(view))
    };
    let extent = |place: &usize| axes.extents[axes.result[*place]];
    let places =
        (0..axes.result.len()).filter(|place| extent(place) > 1 && is_needed(axes.result[*place]));
    places.max_by_key(extent)
}
