//! The items of a slice without its shape types, and the arithmetic that applies them.
//!
//! Nothing here is generic over a shape. A debug build compiles it once for each rank, however many
//! slices a program has. An optimized build inlines it, and folds the static items away.

use super::written::{Written, each_item};
use super::{Item, Run, Span, advance};
use crate::Error;
use crate::shape::{AxisKinds, Items, check_static_extents, check_static_rank, resolve_index};

/// What an item takes of its axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Take {
    Whole,
    Index(i128),
    Span(Span),
}

/// The items of a slice. `R` is the array that holds them, which has a place for each axis of the
/// input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Takes<R> {
    written: Written<R>,
    outputs: Outputs,
}

/// How the items change the rank, and where the new axes land.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Outputs {
    kept: usize,
    /// How many axes of the result come from the items before the `...`.
    leading: u32,
    /// Bit `i` is set if axis `i` of the result is new and stands before the `...`.
    new_from_first: u32,
    /// Bit `i` is set if the axis `i` before the last is new and stands after the `...`.
    new_from_last: u32,
}

/// What the type of a result says about it: the `RANK`, the `STATIC` and the `KINDS` of its shape.
pub type Claim = (Option<usize>, &'static [Option<usize>], AxisKinds);

impl<R: Items<Item = Take>> Takes<R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn from_array<const N: usize>(items: [Item; N]) -> Self {
        let mut takes = Self {
            written: Written::new(Take::Whole),
            outputs: Outputs::default(),
        };
        each_item(
            &items,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |item| takes.push(item),
        );
        takes
    }

    pub fn has_ellipsis(&self) -> bool {
        self.written.has_ellipsis()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push(&mut self, item: Item) {
        let outputs = &mut self.outputs;
        let is_new = match item {
            Item::Ellipsis => return self.written.push_ellipsis(),
            Item::Index(index) => return self.written.push(Take::Index(index)),
            Item::Span(span) => {
                outputs.kept += 1;
                // Whole axes are recognized here, where the span is often a constant. When the
                // slice is applied to a run-time rank, the optimizer no longer knows which item
                // belongs to which axis.
                if span == Span::WHOLE {
                    self.written.push(Take::Whole);
                } else {
                    self.written.push(Take::Span(span));
                }
                0
            }
            Item::NewAxis => {
                outputs.kept += 1;
                1
            }
        };
        // These shifts lose bits only if the result has more than 32 axes, and `result_rank`
        // refuses that.
        if self.written.has_ellipsis() {
            outputs.new_from_last = outputs.new_from_last << 1 | is_new;
        } else {
            outputs.new_from_first |= u32::wrapping_shl(is_new, outputs.leading);
            outputs.leading = outputs.leading.saturating_add(1);
        }
    }

    /// The positions that the slice takes of `axis`, and whether the axis stays.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn resolve(
        &self,
        op: &'static str,
        axis: usize,
        extents: &[usize],
    ) -> Result<(Run, bool), Error> {
        let extent = extents[axis];
        match self.written.get(axis, extents.len()) {
            None | Some(Take::Whole) => Ok((Run::new(0, extent), true)),
            Some(Take::Index(index)) => {
                Ok((Run::new(resolve_index(op, axis, index, extent)?, 1), false))
            }
            Some(Take::Span(span)) => Ok((span.resolve(op, axis, extent)?, true)),
        }
    }

    /// The rank of the result for an input of `rank`, and a bit for each of its new axes. The result
    /// must have the rank `known`, if there is one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn result_rank(
        &self,
        op: &'static str,
        rank: usize,
        known: Option<usize>,
    ) -> Result<(usize, u32), Error> {
        self.written.check_at_most(op, rank)?;
        let outputs = &self.outputs;
        let result = rank - self.written.len() + outputs.kept;
        check_static_rank(op, known, result)?;
        let trailing = outputs
            .new_from_last
            .reverse_bits()
            .unbounded_shr(u32::BITS - result as u32);
        Ok((result, outputs.new_from_first | trailing))
    }

    /// Writes the axes of the result over `extents` and `strides`, which hold ones and zeros, and
    /// checks them against `claim`. Returns the result's rank and the offset of its first element.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn apply(
        &self,
        op: &'static str,
        (source, source_strides): (&[usize], &[isize]),
        claim: Claim,
        (extents, strides): (&mut [usize], &mut [isize]),
    ) -> Result<(usize, isize), Error> {
        let (rank, new_axes) = self.result_rank(op, source.len(), claim.0)?;
        let (mut next, mut offset, mut is_empty) = (0, 0, false);
        R::each_axis(
            source.len(),
            #[cfg_attr(not(debug_assertions), inline(always))]
            |axis| {
                let (run, stays) = self.resolve(op, axis, source)?;
                offset = advance(offset, run.start, source_strides[axis]);
                is_empty |= run.len == 0;
                if stays {
                    // New axes are skipped, and keep an extent of 1.
                    next += (new_axes >> next).trailing_ones() as usize;
                    if claim.2.is_symbol(next)
                        && let Some(Take::Span(span)) = self.written.get(axis, source.len())
                    {
                        span.check_unclamped(op, axis, source[axis])?;
                    }
                    extents[next] = run.len;
                    strides[next] = source_strides[axis].wrapping_mul(run.step);
                    next += 1;
                }
                Ok(())
            },
        )?;
        check_static_extents(op, claim.1, extents)?;
        Ok((rank, if is_empty { 0 } else { offset }))
    }
}
