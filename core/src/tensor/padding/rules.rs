//! What can describe a border, and the rule that each gives for an axis.

use super::computed::{self, ComputedPad};
use super::fits::{AnyShape, Constants, Modes};
use crate::shape::{Side, same_rank, side};
use crate::{DynRank, Error, Number, PadMode, Shape, Tensor, TensorRef, View};
use alloc::vec::Vec;

/// What a border does at run time.
pub trait Rules<T> {
    /// The rule for one axis of a tensor of `rank`.
    fn rule(&self, op: &'static str, axis: usize, rank: usize) -> Result<AxisMode<'_, T>, Error>;
}

/// What the compiler knows of a border.
pub trait Kind<T>: Rules<T> {
    /// What it asks of the padded shape.
    type Needs;
    /// Whether it is one `PadMode` for all axes, which a kernel pads in a single pass.
    const IS_MODE: bool = false;
}

/// Fills both borders of an axis, which have these widths. The `Vec` has the room that the mode asks
/// for.
type Compute<T> =
    fn(ComputedPad<T>, &mut TensorRef<T, DynRank>, usize, (usize, usize), &mut Vec<T>);

/// How one axis is padded.
#[allow(missing_debug_implementations, reason = "it is not exported")]
#[allow(
    clippy::large_enum_variant,
    reason = "a box would allocate at each step of a simulation"
)]
pub enum AxisMode<'a, T> {
    Copy(PadMode<T>),
    Values(View<'a, T, DynRank>, fn(&[usize]) -> Side),
    /// A mode that computes, with the function that applies it. That function needs `T: Number`,
    /// which is known where the rule is made but not where it is used.
    Compute(ComputedPad<T>, Compute<T>),
}

impl<T: Copy> AxisMode<'_, T> {
    /// If the rule pads with constants, one of those constants.
    pub(super) fn constant(&self) -> Option<T> {
        match self {
            Self::Copy(PadMode::Constant(value)) => Some(*value),
            Self::Values(values, _) => values.iter().next().copied(),
            _ => None,
        }
    }
}

/// Implements the traits of a border for a type, given its requirement on the shape and the body of
/// its `rule`.
macro_rules! border {
    ([$($generics:tt)*] $kind:ty, $needs:ty $(, is_mode = $is_mode:expr)?; |$this:pat_param, $op:pat_param, $axis:pat_param, $rank:pat_param| $rule:expr) => {
        impl<$($generics)*> Rules<T> for $kind {
            fn rule(&self, $op: &'static str, $axis: usize, $rank: usize) -> Result<AxisMode<'_, T>, Error> {
                let $this = self;
                $rule
            }
        }
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Kind<T> for $kind {
            type Needs = $needs;
            $(const IS_MODE: bool = $is_mode;)?
        }
    };
}

border!([T: Copy] PadMode<T>, AnyShape, is_mode = true; |&mode, _, _, _| Ok(AxisMode::Copy(mode)));
border!([T: Number] ComputedPad<T>, AnyShape; |&mode, _, _, _| Ok(AxisMode::Compute(mode, computed::fill)));

border!([T, C: Shape] Tensor<T, C>, Constants<C>; |values, _, _, _| Ok(AxisMode::Values(values.view().into_dyn(), side::<C>)));
border!([T, C: Shape] View<'_, T, C>, Constants<C>; |values, _, _, _| Ok(AxisMode::Values(values.view().into_dyn(), side::<C>)));
border!([T, C: Shape] TensorRef<T, C>, Constants<C>; |values, _, _, _| Ok(AxisMode::Values(values.view().into_dyn(), side::<C>)));

border!([T, B: Rules<T>] [B], AnyShape; |list, op, axis, rank| {
    same_rank(op, rank, list.len())?;
    list[axis].rule(op, axis, rank)
});
border!([T, B: Rules<T>] Vec<B>, AnyShape; |list, op, axis, rank| list[..].rule(op, axis, rank));
border!([T, B: Rules<T>, const N: usize] [B; N], Modes<N>; |list, op, axis, rank| list[..].rule(op, axis, rank));
border!([T, B: Kind<T> + ?Sized] &B, B::Needs, is_mode = B::IS_MODE; |&border, op, axis, rank| border.rule(op, axis, rank));

macro_rules! tuples {
    ($($count:literal: ($($place:tt $item:ident)*))*) => {$(
        border!([T, $($item: Rules<T>),*] ($($item,)*), Modes<$count>; |tuple, op, axis, rank| {
            same_rank(op, rank, $count)?;
            [$(&tuple.$place as &dyn Rules<T>),*][axis].rule(op, axis, rank)
        });
    )*};
}
tuples! {
    1: (0 A)
    2: (0 A 1 B)
    3: (0 A 1 B 2 C)
    4: (0 A 1 B 2 C 3 D)
    5: (0 A 1 B 2 C 3 D 4 E)
    6: (0 A 1 B 2 C 3 D 4 E 5 F)
    7: (0 A 1 B 2 C 3 D 4 E 5 F 6 G)
    8: (0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H)
}
