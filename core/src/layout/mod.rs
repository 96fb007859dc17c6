//! The arithmetic of extents and strides. It is all safe code, and it never touches an element.
//!
//! # The layout invariant
//!
//! Each access to a tensor's elements rests on this. A [`StridedLayout`] with the address of its first
//! element is *valid* for a borrow when:
//!
//! 1. **Size.** The product of the extents that are not zero is at most `isize::MAX`.
//! 2. **Bounds.** The address is aligned and not null. For each index within the extents, the
//!    offset `Σ index[i] * stride[i]` fits `isize`, in elements and in bytes, and leads to an
//!    initialized element of one allocation, which the borrow covers.
//! 3. **Distinctness,** if the borrow is mutable. No two indices have the same offset. More than
//!    that, the axes *nest*: sorted by the size of their strides, each steps past all that the
//!    smaller ones reach.
//!
//! An axis of extent 1 and a layout with no elements may have any strides, so arithmetic that
//! produces strides wraps, and the first element of an empty layout never moves.
//!
//! Layouts come from outside data only through [`StridedLayout::row_major`] and
//! [`StridedLayout::strided`], which check rule 1, with [`StridedLayout::check_within`] for rule 2
//! and [`StridedLayout::check_distinct`] for rule 3. Every other function here takes a valid layout
//! to a valid one that reaches no other elements. Those that return a [`Part`] keep rule 3 as well.

mod axes;
mod foreign;
mod item;
mod lane;
mod offsets;
mod pad;
mod parse;
mod permute;
mod region;
mod region_set;
#[cfg(feature = "matmul")]
mod regroup;
mod repeat;
mod reshape;
mod select;
mod selection;
mod size;
mod slice;
mod span;
mod takes;
mod windows;
mod written;

pub use item::Item;
pub use offsets::Offsets;
pub use pad::{Pad, pad_from_fn, pad_sides, resolve_pad};
pub use permute::{Permutation, permutation};
pub use region_set::RegionSet;
pub use selection::{Positions, resolve_slice};
pub use size::{Size, resolve_size};
pub use slice::Slice;
pub use span::{Run, RustRange, Span};
pub use takes::Takes;
pub use windows::Windows;
pub use written::{AxisEntry, Written};

use crate::Error;
use crate::shape::{Shape, check_extents, same_rank};
use core::{marker::PhantomData, ops::Deref};

/// Where the elements of a view lie, relative to its first.
#[derive(Clone, Copy)]
pub struct StridedLayout<S: Shape> {
    shape: S,
    strides: S::Axes<isize>,
}

impl<S: Shape> core::fmt::Debug for StridedLayout<S> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Layout")
            .field("extents", &self.shape.extents())
            .field("strides", &self.strides())
            .finish()
    }
}

/// A layout that reaches only elements of the one that is borrowed for `'whole`, and keeps all three
/// rules if that one does. Only this module makes one.
#[allow(missing_debug_implementations, reason = "it is no part of the API")]
pub struct Part<'whole, S: Shape> {
    offset: isize,
    layout: StridedLayout<S>,
    whole: PhantomData<&'whole ()>,
}

impl<S: Shape> Part<'_, S> {
    /// The offset of the first element from that of the whole, and the layout.
    #[inline(always)]
    pub fn into_inner(self) -> (isize, StridedLayout<S>) {
        (self.offset, self.layout)
    }
}

impl<S: Shape> StridedLayout<S> {
    /// The layout of an owned tensor.
    #[inline]
    pub fn row_major(op: &'static str, shape: S) -> Result<Self, Error> {
        let extents = shape.extents();
        check_size(op, &extents)?;
        let (mut strides, mut stride) = (S::axes(0), 1);
        for axis in (0..extents.len()).rev() {
            strides[axis] = stride;
            stride *= extents[axis].max(1).cast_signed();
        }
        Ok(Self { shape, strides })
    }

    /// The first `rank` of these axes, checked against `S`.
    #[inline(always)]
    fn assemble(
        op: &'static str,
        rank: usize,
        extents: &[usize],
        strides: S::Axes<isize>,
    ) -> Result<Self, Error> {
        check_extents::<S>(op, &extents[..rank])?;
        let shape = S::assume(extents, rank);
        Ok(Self { shape, strides })
    }

    /// The layout whose axes are `axis(0)`, `axis(1)` and so on, as pairs of extent and stride.
    #[inline(always)]
    fn from_fn(
        op: &'static str,
        rank: usize,
        mut axis: impl FnMut(usize) -> (usize, isize),
    ) -> Result<Self, Error> {
        crate::shape::check_rank::<S>(op, rank)?;
        let (mut extents, mut strides) = (S::axes(0), S::axes(0));
        for i in 0..S::RANK.unwrap_or(rank) {
            (extents[i], strides[i]) = axis(i);
        }
        Self::assemble(op, rank, &extents, strides)
    }

    /// The same layout with strides that count fields, of which each element has `count`.
    #[cfg(any(feature = "complex", feature = "matmul"))]
    #[inline]
    pub fn in_fields(mut self, count: usize) -> Self {
        for axis in 0..self.rank() {
            self.strides[axis] = self.strides[axis].wrapping_mul(count.cast_signed());
        }
        self
    }

    /// The same layout under another type.
    #[inline(always)]
    pub fn cast<O: Shape>(&self, op: &'static str) -> Result<Part<'_, O>, Error> {
        let extents = self.extents();
        StridedLayout::from_fn(op, self.rank(), |axis| (extents[axis], self.strides[axis]))
            .map(StridedLayout::in_place)
    }

    /// The shape, as a value of its type.
    #[inline(always)]
    pub fn shape(&self) -> S {
        self.shape
    }

    /// The number of axes.
    #[inline(always)]
    pub fn rank(&self) -> usize {
        self.shape.rank()
    }

    /// The extent of each axis.
    #[inline(always)]
    pub fn extents(&self) -> impl Deref<Target = [usize]> {
        self.shape.borrow_extents()
    }

    /// The distance in elements between neighbours on each axis.
    #[inline(always)]
    pub fn strides(&self) -> &[isize] {
        &self.strides[..self.rank()]
    }

    /// The number of elements.
    #[inline(always)]
    pub fn len(&self) -> usize {
        product(&self.shape.borrow_extents())
    }

    /// Whether some extent is 0.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the extents are equal. `==` on the slices would call `memcmp`, which is slower for so
    /// few numbers.
    #[inline(always)]
    pub fn has_extents_of<O: Shape>(&self, other: &StridedLayout<O>) -> bool {
        let (own, other) = (self.extents(), other.extents());
        own.len() == other.len() && own.iter().zip(&*other).all(|(a, b)| a == b)
    }

    /// Whether the elements lie side by side in row-major order.
    #[inline]
    pub fn is_row_major(&self) -> bool {
        is_row_major(&self.extents(), self.strides())
    }

    /// The offset of the element at `index`.
    #[inline(always)]
    pub fn offset(&self, op: &'static str, index: &[usize]) -> Result<isize, Error> {
        same_rank(op, self.rank(), index.len())?;
        let (extents, mut offset) = (self.extents(), 0_isize);
        for (axis, (&index, &extent)) in index.iter().zip(&*extents).enumerate() {
            if index >= extent {
                let index = index as i128;
                return Err(Error::IndexOutOfBounds {
                    op,
                    axis,
                    index,
                    extent,
                });
            }
            offset = advance(offset, index, self.strides[axis]);
        }
        Ok(offset)
    }

    /// Wraps this layout as a part that has the same first element as the whole.
    #[inline(always)]
    fn in_place<'whole>(self) -> Part<'whole, S> {
        Part {
            offset: 0,
            layout: self,
            whole: PhantomData,
        }
    }

    /// Wraps this layout as a part whose first element is at `offset`. An empty part stays at
    /// offset 0, because `offset` might then lie outside the allocation.
    #[inline(always)]
    fn shifted<'whole>(self, offset: isize) -> Part<'whole, S> {
        let empty = self
            .extents()
            .iter()
            .fold(false, |empty, &extent| empty | (extent == 0));
        Part {
            offset: if empty { 0 } else { offset },
            ..self.in_place()
        }
    }
}

/// `offset + steps * stride`. It is exact whenever that is the offset of an element.
#[inline(always)]
pub fn advance(offset: isize, steps: usize, stride: isize) -> isize {
    offset.wrapping_add(stride.wrapping_mul(steps.cast_signed()))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn product(extents: &[usize]) -> usize {
    extents.iter().product()
}

/// Checks rule 1 of the invariant, that the number of elements fits `isize`.
#[inline]
fn check_size(op: &'static str, extents: &[usize]) -> Result<(), Error> {
    check_bytes(op, extents, 1)
}

/// Refuses extents whose elements, of `size` bytes each, could not be in one allocation.
#[inline]
pub fn check_bytes(op: &'static str, extents: &[usize], size: usize) -> Result<(), Error> {
    let mut total = size;
    for (axis, &extent) in extents.iter().enumerate() {
        total = total.saturating_mul(extent.max(1));
        if total > isize::MAX.unsigned_abs() {
            let extent = extent as i128;
            return Err(Error::TooLarge { op, axis, extent });
        }
    }
    Ok(())
}

#[inline]
fn is_row_major(extents: &[usize], strides: &[isize]) -> bool {
    let (mut expected, mut in_order) = (1, true);
    for (&extent, &stride) in extents.iter().zip(strides).rev() {
        in_order &= extent == 1 || stride == expected;
        expected *= extent.cast_signed();
    }
    in_order || expected == 0
}
