//! Layouts of parts of a layout.

use super::takes::MOST_STATIC_AXES;
use super::{Part, Run, Slice, Span, StridedLayout, advance};
use crate::Error;
use crate::shape::{DynRank, Items, Room, Shape, resolve_axis, resolve_index, unrolled};

impl<S: Shape> StridedLayout<S> {
    /// A layout for [`slice`](Self::slice) to overwrite. It must not be used to reach elements
    /// before that.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn blank() -> Self {
        let (shape, strides) = (S::assume(&[0; DynRank::MAX], 0), Room::filled(0));
        Self { shape, strides }
    }

    /// Overwrites the [`blank`](Self::blank) `part` with the layout that a slice takes, checked
    /// against `O`, and returns its offset. The two together keep the promise of a [`Part`]. The
    /// layout is not returned, because that would move all the axes of a `DynRank` twice, which
    /// measurably slows a small copy.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn slice<O: Shape>(
        &self,
        op: &'static str,
        slice: &Slice<S, O>,
        part: &mut StridedLayout<O>,
    ) -> Result<isize, Error> {
        // Because the condition is `const`, even a debug build compiles this branch only for
        // `DynRank`.
        if const { O::RANK.is_none() }
            && let Some(shape) = part.shape.as_dyn_mut()
        {
            let (source, takes) = (self.shape.borrow_extents(), &slice.takes);
            let claim = &const { (O::RANK, O::STATIC, O::KINDS) };
            let (extents, rank) = shape.overwrite();
            let applied = takes.apply(&source, &self.strides, claim, extents, &mut part.strides);
            let Some(offset) = applied else {
                return Err(takes.refusal(op, &source, claim));
            };
            *rank = takes.rank_after(source.len());
            return Ok(offset);
        }
        let offset;
        (offset, *part) = self.slice_to_static_rank::<O, Error>(op, slice)?;
        Ok(offset)
    }

    /// Like [`slice`](Self::slice), for an `O` of static rank, whose layout it returns.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub(crate) fn slice_to_static_rank<O: Shape, E: From<Error>>(
        &self,
        op: &'static str,
        slice: &Slice<S, O>,
    ) -> Result<(isize, StridedLayout<O>), E> {
        let (source, takes) = (self.shape.borrow_extents(), &slice.takes);
        let claim = &const { (O::RANK, O::STATIC, O::KINDS) };
        // Without `const`, a loop would fill the array at each slice.
        let (mut extents, mut strides) = (const { [1; MOST_STATIC_AXES] }, [0; MOST_STATIC_AXES]);
        match takes.apply(&source, &self.strides, claim, &mut extents, &mut strides) {
            Some(offset) => Ok((offset, StridedLayout::from_leading(&extents, &strides))),
            None => {
                // With copies here, the originals need not be in memory when all is well.
                let (takes, shape) = (*takes, self.shape);
                Err(takes.refusal(op, &shape.borrow_extents(), claim))
            }
        }
    }

    /// The layout of static rank whose axes stand at the start of these arrays. It is not always
    /// inlined, so that LLVM removes the loop in `filled` once, and not for each slice.
    #[inline]
    fn from_leading(
        extents: &[usize; MOST_STATIC_AXES],
        leading: &[isize; MOST_STATIC_AXES],
    ) -> Self {
        let mut strides: S::Axes<isize> = Room::filled(0);
        let places = &mut *strides;
        unrolled!(for axis if axis < places.len() => places[axis] = leading[axis]);
        let shape = S::assume(extents, places.len());
        Self { shape, strides }
    }

    /// Keeps each axis, with the positions `span(axis, extent)`, or all of them for `None`.
    #[inline]
    pub fn narrow<O: Shape>(
        &self,
        op: &'static str,
        mut span: impl FnMut(usize, usize) -> Result<Option<Span>, Error>,
    ) -> Result<Part<'_, O>, Error> {
        let source = self.extents();
        crate::shape::check_rank::<O>(op, source.len())?;
        let (mut extents, mut strides, mut offset) = (O::axes(0), O::axes(0), 0);
        S::Items::<()>::each_axis(
            source.len(),
            #[cfg_attr(not(debug_assertions), inline(always))]
            |axis| {
                let (extent, stride) = (source[axis], self.strides[axis]);
                let run = match span(axis, extent)? {
                    Some(span) => span.resolve(op, axis, extent)?,
                    None => Run::new(0, extent),
                };
                offset = advance(offset, run.start, stride);
                (extents[axis], strides[axis]) = (run.len, stride.wrapping_mul(run.step));
                Ok(())
            },
        )?;
        Ok(StridedLayout::assemble(op, source.len(), &extents, strides)?.shifted(offset))
    }

    /// Keeps only `span` of `axis`.
    #[inline]
    pub fn narrow_axis<O: Shape>(
        &self,
        op: &'static str,
        axis: usize,
        span: Span,
    ) -> Result<Part<'_, O>, Error> {
        // If there were no such axis, any span would give the whole layout, and the two mutable
        // halves of a `split_at` would overlap.
        let axis = resolve_axis(op, axis as i128, self.rank())?;
        self.narrow(op, |other, _| Ok((other == axis).then_some(span)))
    }

    /// The other axes at position `index` of `axis`.
    #[inline]
    pub fn index_axis<O: Shape>(
        &self,
        op: &'static str,
        axis: usize,
        index: usize,
    ) -> Result<Part<'_, O>, Error> {
        let extents = self.extents();
        let index = resolve_index(op, axis, index as i128, extents[axis])?;
        let layout = StridedLayout::from_fn(op, self.rank() - 1, |i| {
            let source = i + usize::from(i >= axis);
            (extents[source], self.strides[source])
        })?;
        Ok(layout.shifted(advance(0, index, self.strides[axis])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rank;

    #[test]
    fn a_missing_axis_is_not_narrowed_to_the_whole() {
        let (op, axis, rank) = ("split_at", 2, 2);
        let layout = StridedLayout::<Rank<2>>::row_major(op, (2, 3)).unwrap();
        let half = layout.narrow_axis::<Rank<2>>(op, 2, (..1).into());
        assert_eq!(half.err(), Some(Error::AxisOutOfRange { op, axis, rank }));
    }
}
