//! What a slice selects of an array that has extents but no layout, such as one on a disk.

use super::{Run, Slice};
use crate::Error;
use crate::shape::Shape;
use alloc::vec::Vec;

/// The `start`, the `step` and the `len` of what a slice takes of one axis.
pub type Positions = Run;

/// The shape that `slice` gives to an array of `shape`, and the positions that it takes of each axis
/// of that array. The array may have more elements than a tensor could.
pub fn resolve_slice<In: Shape, Out: Shape>(
    op: &'static str,
    slice: &Slice<In, Out>,
    shape: In,
) -> Result<(Out, Vec<Positions>), Error> {
    let (source, takes) = (shape.extents(), &slice.takes);
    let (mut extents, mut unused_strides) = (Out::axes(1), Out::axes(0));
    let (claim, no_strides) = (&(Out::RANK, Out::STATIC, Out::KINDS), In::axes(0));
    let applied = takes.apply(
        &source,
        &no_strides,
        claim,
        &mut extents,
        &mut unused_strides,
    );
    applied.ok_or_else(|| takes.refusal::<Error>(op, &source, claim))?;
    let rank = takes.rank_after(source.len());
    let runs = (0..source.len())
        .map(|axis| Ok(takes.resolve(op, axis, &source)?.0))
        .collect::<Result<_, Error>>()?;
    Ok((Out::assume(&extents, rank), runs))
}
