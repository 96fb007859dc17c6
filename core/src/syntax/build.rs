//! Builds the value of a `t!`, `pad!` or `size!` from its items.
//!
//! These functions accept any shape as `Out`, without checking it. It is checked when the value is
//! applied to a tensor.

use super::cursor::Start;
use crate::layout::{AxisEntry, Item, Pad, Size, Slice, Takes, Written};
use crate::shape::Shape;
use core::marker::PhantomData;

/// The value of a `t!`. Bit `i` of `NEW_AXES` is set if item `i` is `None`, and `ELLIPSIS` is the
/// position of the `...`, or `N` if there is none.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn build_slice<In: Shape, Out, const N: usize, const NEW_AXES: u64, const ELLIPSIS: usize>(
    _: Start<Slice<In, ()>>,
    items: [Item; N],
) -> Slice<In, Out> {
    let takes = Takes::from_array::<N, NEW_AXES, ELLIPSIS>(&items);
    let out = PhantomData;
    Slice { takes, out }
}

/// The value of a `pad!`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn build_pad<In: Shape, Out, Way, const N: usize>(
    _: Start<Pad<In, (), Way>>,
    entries: [AxisEntry<(i128, i128)>; N],
) -> Pad<In, Out, Way> {
    Pad {
        widths: Written::from_array((0, 0), entries),
        out: PhantomData,
    }
}

/// The value of a `size!`. `None` keeps the extent.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn build_size<In: Shape, Out, Way, const N: usize>(
    _: Start<Size<In, (), Way>>,
    entries: [AxisEntry<Option<i128>>; N],
) -> Size<In, Out, Way> {
    Size {
        extents: Written::from_array(None, entries),
        out: PhantomData,
    }
}
