//! Lines the operands' axes up with the pattern, and checks their extents.

use crate::shape::check_rank;
use crate::syntax::einops::plan::ELLIPSIS;
use crate::{DynRank, Error, Extents};
use alloc::{format, string::String, vec, vec::Vec};

/// The name by which errors call the operation.
pub const OP: &str = "einsum";

/// A pattern that the macro has checked. Its axes are numbered as they are first written.
#[derive(Debug)]
pub struct Equation<'a> {
    /// How each axis is written.
    pub names: &'a [&'a str],
    /// The axes of each operand, among which [`ELLIPSIS`] may stand once.
    pub operands: &'a [&'a [usize]],
    /// The same for the result.
    pub result: &'a [usize],
}

/// An equation with no `...` left. The axes that it stood for are numbered after the written ones.
#[derive(Clone)]
pub(super) struct Axes {
    /// The extent of each axis.
    pub extents: Vec<usize>,
    pub operands: Vec<Vec<usize>>,
    pub result: Vec<usize>,
}

impl Axes {
    /// `shapes` has the extents of each operand.
    pub fn new(equation: &Equation, shapes: &[Extents<DynRank>]) -> Result<Self, Error> {
        let counts = (0..shapes.len())
            .map(|number| unwritten_axes(number, equation.operands[number], shapes[number].len()));
        let counts = counts.collect::<Result<Vec<_>, _>>()?;
        let most = counts.iter().copied().max().unwrap_or(0);
        let total = equation.names.len() + most;
        check_rank::<DynRank>(OP, total)?;

        // Each `...` stands for the last axes of the longest one.
        let spelled = |axes: &[usize], count: usize| -> Vec<usize> {
            let each = |&axis: &usize| match axis {
                ELLIPSIS => total - count..total,
                _ => axis..axis + 1,
            };
            axes.iter().flat_map(each).collect()
        };
        let operands = equation.operands.iter().zip(counts);
        let operands: Vec<_> = operands.map(|(axes, count)| spelled(axes, count)).collect();

        let (mut extents, mut sources) = (vec![1; total], vec![None; total]);
        for (number, (axes, shape)) in operands.iter().zip(shapes).enumerate() {
            for (&axis, &extent) in axes.iter().zip(&**shape) {
                match sources[axis] {
                    None => (extents[axis], sources[axis]) = (extent, Some(number)),
                    Some(first) if extents[axis] != extent => {
                        let name = match equation.names.get(axis) {
                            Some(name) => format!("`{name}`"),
                            None => format!("-{} of `...`", total - axis),
                        };
                        return Err(invalid(format!(
                            "axis {name} has extent {} in operand {}, and {extent} in operand {}",
                            extents[axis],
                            first + 1,
                            number + 1
                        )));
                    }
                    Some(_) => {}
                }
            }
        }
        Ok(Self {
            extents,
            operands,
            result: spelled(equation.result, most),
        })
    }
}

/// How many axes of an operand of `rank` its `...` stands for.
fn unwritten_axes(number: usize, axes: &[usize], rank: usize) -> Result<usize, Error> {
    let has_ellipsis = axes.contains(&ELLIPSIS);
    let written = axes.len() - usize::from(has_ellipsis);
    if rank == written || (has_ellipsis && rank > written) {
        return Ok(rank - written);
    }
    let (operand, or_more) = (number + 1, if has_ellipsis { " or more" } else { "" });
    Err(invalid(format!(
        "the pattern gives operand {operand} rank {written}{or_more}, and it has rank {rank}"
    )))
}

fn invalid(reason: String) -> Error {
    Error::InvalidArgument { op: OP, reason }
}
