//! Reads a window that may reach past the border of an array.
//!
//! The padding beyond the border mostly repeats elements that appear elsewhere in the window. So on
//! each axis, a range of positions is read from the store only if no other range contains it. Those
//! ranges are called *originals*, and the rest of the window is copied from them.

use super::error::Error;
use super::grid::Piece;
use super::metadata::Untyped;
use crate::__ops::{PadWindow, Positions, Segment, segments};
use crate::{DynRank, PadMode, Span, Split, Storable, ViewMut};
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// A range of positions on one axis of the window, which begins at `start` and holds the elements
/// at the positions `run` of the array. A step of 0 repeats one element.
#[derive(Clone, Copy, PartialEq)]
struct Stretch {
    start: usize,
    run: Positions,
}

impl Stretch {
    fn new(start: usize, len: usize, (first, step): (usize, isize)) -> Self {
        let run = Positions {
            start: first,
            len,
            step,
        };
        Self { start, run }
    }

    fn in_window(&self) -> Range<usize> {
        self.start..self.start + self.run.len
    }

    fn in_array(&self) -> Range<usize> {
        let Positions { start, len, step } = self.run;
        let last = start.wrapping_add_signed((len - 1).cast_signed() * step);
        start.min(last)..start.max(last) + 1
    }

    fn holds(&self, other: &Self) -> bool {
        let (own, other) = (self.in_array(), other.in_array());
        own.start <= other.start && other.end <= own.end
    }

    /// The positions within this stretch that hold the same elements as `other`, in the order in
    /// which `other` has them.
    fn span_of(&self, other: &Self) -> Span {
        let first = other.run.start.abs_diff(self.run.start);
        let len = other.in_array().len();
        if other.run.step == -self.run.step {
            Span::range(first + 1 - len..=first, -1)
        } else {
            Span::window(first, len)
        }
    }
}

impl Untyped {
    pub(super) fn read_window<T: Storable>(
        &self,
        origin: &[isize],
        mode: &PadMode<T>,
        mut target: ViewMut<'_, T, DynRank>,
    ) -> Result<(), Error> {
        let lens = target.extents();
        let segments_of = |axis: usize| {
            let window = PadWindow {
                origin: origin[axis],
                len: lens[axis],
                extent: self.extents[axis],
            };
            segments("crop_padded", axis, window, mode)
        };
        let axes = (0..lens.len()).map(segments_of);
        let axes = axes.collect::<Result<Vec<_>, _>>()?;
        if target.is_empty() {
            return Ok(());
        }
        let originals: Vec<_> = axes.into_iter().map(originals).collect();

        let mut boxes = Vec::new();
        cut_boxes(&originals, vec![], target.view_mut(), &mut boxes);
        self.read_pieces(boxes)?;
        for (axis, originals) in originals.iter().enumerate() {
            for Segment { start, len, source } in segments_of(axis)? {
                if let Some(source) = source {
                    let stretch = Stretch::new(start, len, source);
                    repeat(target.view_mut(), axis, originals, stretch);
                } else if let PadMode::Constant(value) = *mode {
                    (target.view_mut().slice_axis(axis, start..start + len)).fill(value);
                }
            }
        }
        Ok(())
    }
}

/// Cuts `target` into one piece for each way of choosing one stretch on every axis, and adds the
/// pieces to `boxes`. It recurses over the axes, and `runs` holds the choices for the earlier ones.
fn cut_boxes<'a, T: Storable>(
    stretches: &[Vec<Stretch>],
    runs: Vec<Positions>,
    mut target: ViewMut<'a, T, DynRank>,
    boxes: &mut Vec<Piece<ViewMut<'a, T, DynRank>>>,
) {
    let axis = runs.len();
    let Some(choices) = stretches.get(axis) else {
        return boxes.extend(Piece::new(runs, target));
    };
    // The stretches are in the window's order, so each is cut from the end of what is left.
    for stretch in choices.iter().rev() {
        let (front, back) = target.split_at(axis, stretch.start);
        let part = back.slice_axis(axis, ..stretch.run.len);
        cut_boxes(stretches, [&runs[..], &[stretch.run]].concat(), part, boxes);
        target = front;
    }
}

/// The stretches of one axis to read from the store. The elements of each segment that is not
/// constant are all contained in one of these stretches.
fn originals(segments: impl Iterator<Item = Segment>) -> Vec<Stretch> {
    let mut originals: Vec<Stretch> = Vec::new();
    for Segment { start, len, source } in segments {
        let stretch = match source {
            None => continue,
            Some((first, 0)) => Stretch::new(start, 1, (first, 1)),
            Some(source) => Stretch::new(start, len, source),
        };
        if !originals.iter().any(|original| original.holds(&stretch)) {
            originals.retain(|original| !stretch.holds(original));
            originals.push(stretch);
        }
    }
    originals
}

/// Fills the positions of `stretch` on `axis` from the original that holds its elements.
fn repeat<T: Storable>(
    window: ViewMut<'_, T, DynRank>,
    axis: usize,
    originals: &[Stretch],
    mut stretch: Stretch,
) {
    let original = (originals.iter().find(|original| original.holds(&stretch)))
        .expect("each segment has an original");
    if original.start == stretch.start {
        // This stretch begins with its own original, which has already been read, so skip that
        // part. Positions remain only if the stretch repeats a single element.
        stretch.start += original.run.len;
        stretch.run.len -= original.run.len;
        if stretch.run.len == 0 {
            return;
        }
    }
    let (front, back) = window.split_at(axis, original.start.max(stretch.start));
    let (source, mut target) = if original.start < stretch.start {
        let source = front.slice_axis(axis, original.in_window());
        (source, back.slice_axis(axis, ..stretch.run.len))
    } else {
        (back, front.slice_axis(axis, stretch.in_window()))
    };
    target.assign(&source.slice_axis(axis, original.span_of(&stretch)));
}
