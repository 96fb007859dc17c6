//! The items of a slice without its shape types, and the arithmetic that applies them.
//!
//! Nothing here is generic over a shape. A debug build compiles it once for each rank, however many
//! slices a program has. An optimized build inlines it, and folds the static items away.
//!
//! A function may hold hundreds of slices. LLVM takes time in proportion to the size of that whole
//! function for each inlined variable that is in memory and is written in several places, such as a
//! `Result` or what a closure changes. So the code that is always inlined has few
//! such variables. The benchmark `compile_cost` shows if one comes back.

use super::written::{Written, each_item};
use super::{Item, Run, Span, advance};
use crate::Error;
use crate::shape::{
    AxisKinds, DynRank, Items, check_static_extents, check_static_rank, from_start, resolve_index,
    unrolled,
};

/// The highest rank of a tuple.
pub(super) const MOST_STATIC_AXES: usize = 8;

/// The items of a slice that take an axis. `R` is the array that holds them, which has a place for
/// each axis of the input. In it, an [`Item::Ellipsis`] stands for one whole axis.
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

impl<R: Items<Item = Item>> Takes<R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new() -> Self {
        Self {
            written: Written::new(Item::Ellipsis),
            outputs: Outputs::default(),
        }
    }

    /// The items of a `t!`. Bit `i` of `NEW_AXES` is set if item `i` is a new axis. `ELLIPSIS` is the
    /// position of the `...`, or `N` if there is none. For a static rank, the whole axes are filled
    /// in, so that each item stands in the place of its axis.
    ///
    /// With those constants this shrinks to a few moves. It is not always inlined, so that LLVM
    /// shrinks it once, before it inlines it.
    #[inline]
    pub fn from_array<const N: usize, const NEW_AXES: u64, const ELLIPSIS: usize>(
        items: &[Item; N],
    ) -> Self {
        let is_static = R::ROOM <= MOST_STATIC_AXES;
        let taking = N - NEW_AXES.count_ones() as usize - usize::from(ELLIPSIS < N);
        let (mut takes, mut position) = (Self::new(), 0);
        each_item(
            items,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |item| {
                if position == ELLIPSIS && is_static {
                    takes.push_whole(R::ROOM.saturating_sub(taking));
                } else if position == ELLIPSIS {
                    takes.written.push_ellipsis();
                } else if NEW_AXES.unbounded_shr(position as u32) & 1 == 1 {
                    takes.push_output(true);
                } else {
                    takes.push_take(item);
                }
                position += 1;
            },
        );
        if ELLIPSIS >= N && is_static {
            takes.push_whole(R::ROOM.saturating_sub(taking));
        }
        takes
    }

    pub fn has_ellipsis(&self) -> bool {
        self.written.has_ellipsis()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push(&mut self, item: Item) {
        match item {
            Item::Ellipsis => self.written.push_ellipsis(),
            Item::NewAxis => self.push_output(true),
            _ => self.push_take(item),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push_whole(&mut self, axes: usize) {
        for _ in 0..axes {
            self.push_take(Item::Ellipsis);
        }
    }

    /// Adds an item that takes one axis of the input.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push_take(&mut self, item: Item) {
        // Whole axes are recognized here, where the span is often a constant. When the slice is
        // applied to a run-time rank, the optimizer no longer knows which item belongs to which axis.
        let is_whole = R::ROOM > MOST_STATIC_AXES && matches!(item, Item::Span(Span::WHOLE));
        self.written
            .push(if is_whole { Item::Ellipsis } else { item });
        if !matches!(item, Item::Index(_)) {
            self.push_output(false);
        }
    }

    /// Adds an axis to the result.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push_output(&mut self, is_new: bool) {
        let (outputs, is_new) = (&mut self.outputs, u32::from(is_new));
        outputs.kept += 1;
        // These shifts lose bits only if the result has more than 32 axes, and `result_rank`
        // refuses that.
        if self.written.has_ellipsis() {
            outputs.new_from_last = outputs.new_from_last << 1 | is_new;
        } else {
            outputs.new_from_first |= is_new.wrapping_shl(outputs.leading);
            outputs.leading = outputs.leading.wrapping_add(1);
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
            Some(Item::Index(index)) => {
                Ok((Run::new(resolve_index(op, axis, index, extent)?, 1), false))
            }
            Some(Item::Span(span)) => Ok((span.resolve(op, axis, extent)?, true)),
            _ => Ok((Run::new(0, extent), true)),
        }
    }

    /// The rank of the result for an input of `rank`, which must be `known`, if there is one.
    #[inline]
    pub fn result_rank(
        &self,
        op: &'static str,
        rank: usize,
        known: Option<usize>,
    ) -> Result<usize, Error> {
        self.written.check_at_most(op, rank)?;
        let result = self.rank_after(rank);
        check_static_rank(op, known, result)?;
        Ok(result)
    }

    /// The rank of the result, for an input that has an axis for each item.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn rank_after(&self, rank: usize) -> usize {
        rank - self.written.len() + self.outputs.kept
    }

    /// A bit for each new axis of a result of `rank`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new_axes(&self, rank: usize) -> u32 {
        let trailing = self.outputs.new_from_last.reverse_bits();
        self.outputs.new_from_first | trailing.unbounded_shr(u32::BITS - rank as u32)
    }

    /// Writes the axes of the result over `extents` and `strides`, which hold ones and zeros, and
    /// checks them against `claim`. Returns the offset of the result's first element. If there is
    /// none, [`refusal`](Self::refusal) says why.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[allow(unused_assignments, reason = "the last unrolled turn counts too")]
    pub fn apply(
        &self,
        source: &[usize],
        source_strides: &[isize],
        claim: &Claim,
        extents: &mut [usize],
        strides: &mut [isize],
    ) -> Option<isize> {
        if self.written.len() > source.len() {
            return None;
        }
        let rank = self.rank_after(source.len());
        if rank > DynRank::MAX || matches!(claim.0, Some(known) if known != rank) {
            return None;
        }
        let new_axes = self.new_axes(rank);
        let (mut next, mut offset, mut is_empty, mut all_fit) = (0, 0, false, true);
        // A closure would keep those variables in memory.
        macro_rules! take {
            ($axis:ident, $item:expr) => {{
                // New axes are skipped, and keep an extent of 1.
                next += (new_axes >> next).trailing_ones() as usize;
                let (item, stride) = ($item, source_strides[$axis]);
                let (run, fits) = fit(&item, source[$axis], claim.2.is_symbol(next));
                offset = advance(offset, run.start, stride);
                is_empty |= run.len == 0;
                all_fit &= fits;
                if !matches!(item, Item::Index(_)) && next < extents.len() && next < strides.len() {
                    (extents[next], strides[next]) = (run.len, stride.wrapping_mul(run.step));
                    next += 1;
                }
            }};
        }
        if const { R::ROOM <= MOST_STATIC_AXES } {
            unrolled!(for axis if const { axis < R::ROOM } => take!(axis, self.written.at(axis)));
        } else {
            for axis in 0..source.len() {
                take!(
                    axis,
                    self.written
                        .get(axis, source.len())
                        .unwrap_or(Item::Ellipsis)
                );
            }
        }
        (all_fit & agrees(claim.1, extents)).then_some(if is_empty { 0 } else { offset })
    }

    /// Why [`apply`](Self::apply) has refused a `source` of these extents.
    #[cold]
    #[inline(never)]
    #[track_caller]
    pub fn refusal<E: From<Error>>(&self, op: &'static str, source: &[usize], claim: &Claim) -> E {
        let checked = self.check(op, source, claim);
        E::from(checked.expect_err("`apply` refuses only what `check` does"))
    }

    /// Makes the checks of [`apply`](Self::apply) one by one, and stops at the first that fails.
    fn check(&self, op: &'static str, source: &[usize], claim: &Claim) -> Result<(), Error> {
        let new_axes = self.new_axes(self.result_rank(op, source.len(), claim.0)?);
        let (mut extents, mut next) = ([1; DynRank::MAX], 0);
        for (axis, &extent) in source.iter().enumerate() {
            let (run, true) = self.resolve(op, axis, source)? else {
                continue;
            };
            next += (new_axes >> next).trailing_ones() as usize;
            if claim.2.is_symbol(next)
                && let Some(Item::Span(span)) = self.written.get(axis, source.len())
            {
                span.check_unclamped(op, axis, extent)?;
            }
            extents[next] = run.len;
            next += 1;
        }
        check_static_extents(op, claim.1, &extents)
    }
}

/// The positions that `item` takes of an axis of `extent`, and whether it fits that axis.
#[cfg_attr(not(debug_assertions), inline(always))]
fn fit(item: &Item, extent: usize, gives_symbol: bool) -> (Run, bool) {
    let (start, len, step, fits) = match item {
        Item::Index(index) => {
            let position = from_start(*index, extent);
            (
                position as usize,
                1,
                1,
                position.cast_unsigned() < extent as u128,
            )
        }
        Item::Span(span) => {
            let (run, fits) = span.fit(extent);
            let is_clamped = gives_symbol && span.shortfall(extent) > 0;
            (run.start, run.len, run.step, fits & !is_clamped)
        }
        _ => (0, extent, 1, true),
    };
    (Run { start, len, step }, fits)
}

/// Whether `extents` are the static ones in `known`, where it has any.
#[cfg_attr(not(debug_assertions), inline(always))]
fn agrees(known: &[Option<usize>], extents: &[usize]) -> bool {
    let mut agrees = true;
    unrolled!(for axis if axis < known.len() => {
        if let Some(expected) = known[axis] {
            agrees &= expected == extents[axis];
        }
    });
    agrees
}
