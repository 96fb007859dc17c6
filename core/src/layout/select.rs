//! Layouts of parts of a layout.

use super::{Part, Run, Slice, Span, StridedLayout, advance};
use crate::Error;
use crate::shape::{DynRank, Items, Room, Shape, resolve_axis, resolve_index};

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
        let (source, claim) = (self.shape.borrow_extents(), (O::RANK, O::STATIC, O::KINDS));
        let (source, strides) = ((&*source, &*self.strides), &mut *part.strides);
        // Because the condition is `const`, even a debug build compiles this branch only for
        // `DynRank`.
        if const { O::RANK.is_none() }
            && let Some(shape) = part.shape.as_dyn_mut()
        {
            let (extents, rank) = shape.overwrite();
            let offset;
            (*rank, offset) = slice.takes.apply(op, source, claim, (extents, strides))?;
            return Ok(offset);
        }
        let mut extents = O::Axes::<usize>::filled(1);
        let (rank, offset) = slice
            .takes
            .apply(op, source, claim, (&mut extents, strides))?;
        part.shape = O::assume(&extents, rank);
        Ok(offset)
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
