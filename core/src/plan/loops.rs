//! The one routine that drops, orders and merges axes, for any number of operands.

use crate::shape::List;
use core::ops::{Deref, DerefMut};

/// The bytes that memory is fetched in. Plans try to use up a line while it is still cached.
pub const CACHE_LINE: usize = 64;

/// One loop over `N` operands at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop<const N: usize> {
    /// How many turns it takes.
    pub extent: usize,
    /// How far each turn moves in each operand.
    pub strides: [isize; N],
}

impl<const N: usize> Loop<N> {
    /// A loop of one turn, which stands in where there is no loop.
    pub const ONCE: Self = Self {
        extent: 1,
        strides: [0; N],
    };

    #[inline]
    pub(crate) fn with_extent(self, extent: usize) -> Self {
        Self { extent, ..self }
    }

    /// Returns `offsets` after `turns` turns. The arithmetic wraps, so it is harmless to step past
    /// the last element.
    #[inline]
    pub fn advance(&self, mut offsets: [isize; N], turns: usize) -> [isize; N] {
        for (offset, stride) in offsets.iter_mut().zip(&self.strides) {
            *offset = offset.wrapping_add(stride.wrapping_mul(turns.cast_signed()));
        }
        offsets
    }

    /// Whether a turn of `outer` lands just past the end of this loop, in every operand.
    #[inline]
    fn continues_as(&self, outer: &Self) -> bool {
        self.advance([0; N], self.extent) == outer.strides
    }
}

/// A loop over a destination and a source.
pub type Pair = Loop<2>;

impl Pair {
    #[inline(always)]
    pub(crate) fn new(extent: usize, dst: isize, src: isize) -> Self {
        let strides = [dst, src];
        Self { extent, strides }
    }

    /// Makes a loop that counts bytes, from strides that count elements of `size` bytes. The
    /// products wrap, which can happen only to a stride that is never used.
    #[inline]
    pub fn scaled(size: usize, extent: usize, dst: isize, src: isize) -> Self {
        let size = size.cast_signed();
        Self::new(extent, dst.wrapping_mul(size), src.wrapping_mul(size))
    }

    /// The stride in the destination.
    #[inline(always)]
    pub fn dst(self) -> isize {
        self.strides[0]
    }

    /// The stride in the source.
    #[inline(always)]
    pub fn src(self) -> isize {
        self.strides[1]
    }

    #[inline]
    pub(crate) fn with_dst(self, dst: isize) -> Self {
        Self::new(self.extent, dst, self.src())
    }

    #[inline]
    pub(crate) fn with_src(self, src: isize) -> Self {
        Self::new(self.extent, self.dst(), src)
    }
}

/// The order in which loops visit the elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The order of the axes as they were given.
    RowMajor,
    /// The order of the addresses of the operand with this number.
    MemoryOf(usize),
}

/// Nested loops, innermost first.
///
/// [`push`](Self::push) the axes and then [`arrange`](Self::arrange) them. It is built in place
/// because moving it takes about as long as planning a small copy.
#[derive(Clone, Copy, Debug)]
pub struct Loops<const N: usize> {
    list: List<Loop<N>>,
    /// The offset in each operand from index 0 to where the loops start.
    pub start: [isize; N],
}

impl<const N: usize> Loops<N> {
    /// No loops yet, starting at index 0.
    #[inline]
    pub fn new() -> Self {
        Self {
            list: List::new(),
            start: [0; N],
        }
    }

    /// Adds an axis outside the others. An axis of extent 1 is dropped, as its strides mean nothing.
    #[inline]
    pub fn push(&mut self, axis: Loop<N>) {
        if axis.extent != 1 {
            self.list.push(axis);
        }
    }

    /// Puts the loops in `order`, and merges two neighbours whenever the outer one continues
    /// exactly where the inner one ends.
    #[inline]
    pub fn arrange(&mut self, order: Order) {
        let loops = &mut *self.list;
        if let Order::MemoryOf(lead) = order {
            // Subtracting 1 wraps a stride of zero to the largest key, so that a loop which repeats
            // the same elements ends up outermost.
            let key = |axis: &Loop<N>| axis.strides[lead].cast_unsigned().wrapping_sub(1);
            for index in 0..loops.len() {
                let axis = &mut loops[index];
                if axis.strides[lead] < 0 {
                    self.start = axis.advance(self.start, axis.extent.wrapping_sub(1));
                    axis.strides = axis.advance([0; N], usize::MAX);
                }
                let mut place = index;
                while place > 0 && key(&loops[place - 1]) > key(&loops[place]) {
                    loops.swap(place - 1, place);
                    place -= 1;
                }
            }
        }
        let mut last = 0;
        for index in 1..loops.len() {
            if loops[last].continues_as(&loops[index]) {
                loops[last].extent *= loops[index].extent;
            } else {
                last += 1;
                loops[last] = loops[index];
            }
        }
        self.list.truncate(last + 1);
    }
}

impl<const N: usize> Default for Loops<N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const N: usize> Deref for Loops<N> {
    type Target = [Loop<N>];

    #[inline(always)]
    fn deref(&self) -> &[Loop<N>] {
        &self.list
    }
}

impl<const N: usize> DerefMut for Loops<N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Loop<N>] {
        &mut self.list
    }
}

/// The loop at `index`, or one of a single turn if there are not that many.
#[inline]
pub fn loop_at<const N: usize>(loops: &[Loop<N>], index: usize) -> Loop<N> {
    if index < loops.len() {
        loops[index]
    } else {
        Loop::ONCE
    }
}

/// The loops from `index` on, which may be past the last.
#[inline]
pub fn loops_from<const N: usize>(loops: &[Loop<N>], index: usize) -> &[Loop<N>] {
    &loops[index.min(loops.len())..]
}

/// How many positions the loops visit.
#[inline]
pub fn positions<const N: usize>(loops: &[Loop<N>]) -> usize {
    let mut count = 1;
    for axis in loops {
        count *= axis.extent;
    }
    count
}

/// Moves `loops[from]` inward to `to`, and keeps the order of the others.
pub fn move_inward<const N: usize>(loops: &mut [Loop<N>], from: usize, to: usize) {
    for index in (to..from).rev() {
        loops.swap(index, index + 1);
    }
}

/// Calls `visit` with the offsets at each position of `loops`, counted from `start`.
pub fn each_offset<const N: usize>(
    loops: &[Loop<N>],
    start: [isize; N],
    visit: &mut dyn FnMut([isize; N]),
) {
    let Some((outermost, inner)) = loops.split_last() else {
        return visit(start);
    };
    let mut offsets = start;
    for _ in 0..outermost.extent {
        if inner.is_empty() {
            visit(offsets);
        } else {
            each_offset(inner, offsets, visit);
        }
        offsets = outermost.advance(offsets, 1);
    }
}

/// The most axes that [`each_unplanned`] takes.
pub const UNPLANNED_RANK: usize = 4;

/// Calls `visit` with the offsets of each element in row-major order, through one plain loop for
/// each axis.
///
/// This is for a few elements, which take less time to visit than to plan for. When the extents
/// are static, the compiler unrolls the loops into straight-line code.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn each_unplanned<const N: usize>(
    extents: &[usize],
    strides: [&[isize]; N],
    mut visit: impl FnMut([isize; N]),
) {
    debug_assert!(extents.len() <= UNPLANNED_RANK);
    let mut loops = [Loop::<N>::ONCE; UNPLANNED_RANK];
    for (axis, place) in (0..extents.len()).rev().zip(&mut loops) {
        place.extent = extents[axis];
        for (stride, strides) in place.strides.iter_mut().zip(strides) {
            *stride = strides[axis];
        }
    }
    let [cols, rows, planes, items] = loops;
    for item in 0..items.extent {
        let item = items.advance([0; N], item);
        for plane in 0..planes.extent {
            let plane = planes.advance(item, plane);
            for row in 0..rows.extent {
                let row = rows.advance(plane, row);
                for col in 0..cols.extent {
                    visit(cols.advance(row, col));
                }
            }
        }
    }
}
