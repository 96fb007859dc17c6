//! Layouts of parts of a layout.

use super::{Layout, Part, Run, Slice, Span, advance};
use crate::Error;
use crate::shape::{Shape, check_extents, resolve_axis, resolve_index};

impl<S: Shape> Layout<S> {
    /// Applies a slice, and checks the result against `O`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub fn slice<O: Shape, E: From<Error>>(
        &self,
        op: &'static str,
        slice: &Slice<S, O>,
    ) -> Result<Part<'_, O>, E> {
        let source = self.extents();
        let (rank, new_axes) = slice.result_rank(op, source.len())?;
        // New axes are skipped, and keep these values.
        let (mut extents, mut strides) = (O::axes(1), O::axes(0));
        let (mut next, mut offset) = (0, 0);
        self.shape.each_axis(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |axis| {
                let (run, stays) = slice.resolve(op, axis, &source)?;
                offset = advance(offset, run.start, self.strides[axis]);
                if stays {
                    next += (new_axes >> next).trailing_ones() as usize;
                    extents[next] = run.len;
                    strides[next] = self.strides[axis].wrapping_mul(run.step);
                    next += 1;
                }
                Ok(())
            },
        )?;
        check_extents::<O>(op, &extents[..rank])?;
        let shape = O::assume(&extents, rank);
        Ok(Layout { shape, strides }.shifted(offset))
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
