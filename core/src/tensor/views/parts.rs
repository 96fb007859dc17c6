//! Iterators whose items are views: along an axis, and over tiles.

use crate::layout::StridedLayout;
use crate::shape::same_rank;
use crate::tensor::any_view::Viewable;
use crate::{AxisOf, Error, Shape, Span};
use core::{fmt, iter::FusedIterator, marker::PhantomData, ops::Range};

/// The views of shape `O` along one axis of the view `V`. See
/// [`axis_iter`](crate::Split::axis_iter).
#[must_use = "iterators are lazy"]
pub struct AxisIter<V: Viewable, O> {
    whole: V,
    /// A copy of the layout of `whole`, so that what `new` has checked of it cannot change.
    layout: StridedLayout<V::Shape>,
    axis: usize,
    /// The positions that have not been handed out yet. Each is handed out only once.
    remaining: Range<usize>,
    item: PhantomData<fn() -> O>,
}

impl<V: Viewable, O: Shape> AxisIter<V, O> {
    #[inline]
    pub(in crate::tensor) fn new(
        whole: V,
        axis: impl AxisOf<V::Shape, Removed = O>,
    ) -> Result<Self, Error> {
        let layout = *whole.view_layout();
        let axis = axis.position("axis_iter", layout.rank())?;
        let remaining = 0..layout.extents()[axis];
        if !remaining.is_empty() {
            layout.index_axis::<O>("axis_iter", axis, 0)?;
        }
        Ok(Self {
            whole,
            layout,
            axis,
            remaining,
            item: PhantomData,
        })
    }

    /// # Safety
    /// `position` has just been taken out of `remaining`.
    #[inline]
    unsafe fn item(&self, position: usize) -> V::View<O> {
        let layout = &self.layout;
        // Without the code that panics, a loop over short rows is small enough to be inlined.
        // SAFETY: `new` has checked the axis and that a part has the shape `O`, and a position from
        // `remaining` is on the axis.
        let part = unsafe {
            core::hint::assert_unchecked(self.axis < layout.rank());
            (layout.index_axis("axis_iter", self.axis, position)).unwrap_unchecked()
        };
        // SAFETY: this is a part of `whole`, and the caller guarantees that no other item has this
        // position. If the views are mutable, rule 3 of the layout invariant then says that no other
        // item has these elements.
        unsafe { self.whole.view_of(part) }
    }
}

/// The tiles of the view `V`, each with its origin. See [`tiles`](crate::Split::tiles).
#[must_use = "iterators are lazy"]
pub struct Tiles<V: Viewable> {
    whole: V,
    grid: <V::Shape as Shape>::Axes<AxisTiles>,
    /// Each tile, by its row-major number, is handed out once.
    remaining: Range<usize>,
}

/// How the tiles lie along one axis. If `step` is less than `size`, the tiles overlap, which is
/// allowed only for shared views.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct AxisTiles {
    size: usize,
    step: usize,
    count: usize,
}

impl<V: Viewable> Tiles<V> {
    pub(in crate::tensor) fn disjoint(whole: V, size: &[usize]) -> Result<Self, Error> {
        Self::new(whole, size, |_| 0)
    }

    /// Tiles that may overlap. The bound `Copy` makes sure that `V` is a shared view.
    pub(in crate::tensor) fn overlapping(
        whole: V,
        size: &[usize],
        overlap: &[usize],
    ) -> Result<Self, Error>
    where
        V: Copy,
    {
        same_rank("tiles", whole.view_layout().rank(), overlap.len())?;
        Self::new(whole, size, |axis| overlap[axis])
    }

    fn new(whole: V, sizes: &[usize], overlap: impl Fn(usize) -> usize) -> Result<Self, Error> {
        let (op, extents) = ("tiles", whole.view_layout().shape().extents());
        same_rank(op, extents.len(), sizes.len())?;
        let (mut grid, mut total) = (V::Shape::axes(AxisTiles::default()), 1);
        for (axis, (&extent, &size)) in extents.iter().zip(sizes).enumerate() {
            let step = size.saturating_sub(overlap(axis));
            if step == 0 {
                let min = overlap(axis).saturating_add(1);
                return Err(Error::TooSmall {
                    op,
                    axis,
                    what: "size",
                    value: size as i128,
                    min,
                });
            }
            let count = extent.saturating_sub(size).div_ceil(step) + usize::from(extent > 0);
            grid[axis] = AxisTiles { size, step, count };
            total *= count;
        }
        Ok(Self {
            whole,
            grid,
            remaining: 0..total,
        })
    }

    /// # Safety
    /// `number` has just been taken out of `remaining`.
    unsafe fn item(&self, mut number: usize) -> <Self as Iterator>::Item {
        let mut origin = self.whole.view_layout().shape().origin();
        for (start, tiling) in origin.as_mut().iter_mut().zip(self.grid.iter()).rev() {
            (*start, number) = (number % tiling.count * tiling.step, number / tiling.count);
        }
        let span = |axis: usize, extent: usize| {
            let start = origin.as_ref()[axis];
            Ok(Some(Span::window(
                start,
                self.grid[axis].size.min(extent - start),
            )))
        };
        let tile = self.whole.view_layout().narrow("tiles", span);
        // SAFETY: the tile is a part of `whole`, and the caller guarantees that it is handed out
        // once. Mutable tiles share no index, so by rule 3 of the layout invariant they share no
        // element.
        let tile = unsafe { self.whole.view_of(tile.expect("the tile lies inside")) };
        (origin, tile)
    }
}

macro_rules! iterator {
    ($name:ident [$($parameter:ident: $bound:ident),*] => $item:ty) => {
        impl<$($parameter: $bound),*> Iterator for $name<$($parameter),*> {
            type Item = $item;

            #[inline]
            fn next(&mut self) -> Option<$item> {
                self.nth(0)
            }

            #[inline]
            fn nth(&mut self, n: usize) -> Option<$item> {
                // SAFETY: the number has just been taken out of `remaining`.
                self.remaining.nth(n).map(|number| unsafe { self.item(number) })
            }

            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                self.remaining.size_hint()
            }
        }

        impl<$($parameter: $bound),*> DoubleEndedIterator for $name<$($parameter),*> {
            #[inline]
            fn next_back(&mut self) -> Option<$item> {
                // SAFETY: the number has just been taken out of `remaining`.
                self.remaining.next_back().map(|number| unsafe { self.item(number) })
            }
        }

        impl<$($parameter: $bound),*> ExactSizeIterator for $name<$($parameter),*> {}
        impl<$($parameter: $bound),*> FusedIterator for $name<$($parameter),*> {}

        impl<$($parameter: $bound),*> Clone for $name<$($parameter),*>
        where
            V: Copy,
        {
            fn clone(&self) -> Self {
                Self { remaining: self.remaining.clone(), ..*self }
            }
        }

        impl<$($parameter: $bound),*> fmt::Debug for $name<$($parameter),*> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut fields = f.debug_struct(stringify!($name));
                fields.field("whole", self.whole.view_layout());
                fields.field("remaining", &self.remaining).finish()
            }
        }

        impl<$($parameter: $bound),*> $name<$($parameter),*> {
            /// The first `mid` items that remain, and the rest.
            #[cfg(feature = "rayon")]
            pub(in crate::tensor) fn split_items<S: Shape>(self, mid: usize) -> (Self, Self)
            where
                V: Viewable<Shape = S, View<S> = V>,
            {
                let Range { start, end } = self.remaining;
                let mid = start + mid.min(end - start);
                // SAFETY: each item goes to only one of the two iterators.
                let whole = unsafe { crate::tensor::any_view::alias(&self.whole) };
                (Self { whole, remaining: start..mid, ..self }, Self { remaining: mid..end, ..self })
            }
        }
    };
}
iterator!(AxisIter [V: Viewable, O: Shape] => V::View<O>);
iterator!(Tiles [V: Viewable] => (<V::Shape as Shape>::Index, V::View<<V::Shape as Shape>::Erased>));
