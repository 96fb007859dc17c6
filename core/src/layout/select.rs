//! Layouts of parts of a layout.

use super::{Layout, Part, Run, Slice, Span, advance};
use crate::Error;
use crate::shape::{Shape, resolve_axis, resolve_index};

impl<S: Shape> Layout<S> {
    /// A place for [`slice`](Self::slice) to write to. Until then it is valid for nothing.
    #[inline(always)]
    pub fn blank() -> Self {
        let (shape, strides) = (S::default(), S::axes(0));
        Self { shape, strides }
    }

    /// Makes the [`blank`](Self::blank) `part` what a slice takes, checked against `O`, and returns
    /// its offset, with the promise of a [`Part`]. Returning the layout would move all the axes of
    /// a `DynRank` twice, which shows in a small copy.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn slice<O: Shape>(
        &self,
        op: &'static str,
        slice: &Slice<S, O>,
        part: &mut Layout<O>,
    ) -> Result<isize, Error> {
        let source = self.extents();
        let (rank, new_axes) = slice.result_rank(op, source.len())?;
        let (mut next, mut offset, mut is_empty) = (0, 0, false);
        part.shape.rewrite(
            op,
            rank,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |extents| {
                self.shape.each_axis(
                    #[cfg_attr(not(debug_assertions), inline(always))]
                    |axis| {
                        let (run, stays) = slice.resolve(op, axis, &source)?;
                        offset = advance(offset, run.start, self.strides[axis]);
                        is_empty |= run.len == 0;
                        if stays {
                            // New axes are skipped, and keep an extent of 1.
                            next += (new_axes >> next).trailing_ones() as usize;
                            extents[next] = run.len;
                            part.strides[next] = self.strides[axis].wrapping_mul(run.step);
                            next += 1;
                        }
                        Ok(())
                    },
                )
            },
        )?;
        Ok(if is_empty { 0 } else { offset })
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
        self.shape.each_axis(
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
        Ok(Layout::assemble(op, source.len(), &extents, strides)?.shifted(offset))
    }

    /// Keeps only `span` of `axis`.
    #[inline]
    pub fn narrow_axis<O: Shape>(
        &self,
        op: &'static str,
        axis: usize,
        span: Span,
    ) -> Result<Part<'_, O>, Error> {
        // Without such an axis each span would give the whole, and two halves would overlap.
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
        let layout = Layout::from_fn(op, self.rank() - 1, |i| {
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
        let layout = Layout::<Rank<2>>::row_major(op, (2, 3)).unwrap();
        let half = layout.narrow_axis::<Rank<2>>(op, 2, (..1).into());
        assert_eq!(half.err(), Some(Error::AxisOutOfRange { op, axis, rank }));
    }
}
