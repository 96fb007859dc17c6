//! Reads a window that may reach past the border of an array.
//!
//! A border mostly repeats elements that the window has anyway. So only those stretches of each axis
//! that hold something new are read from the store, and the rest is copied within the result.

use super::error::Error;
use super::grid::Piece;
use super::metadata::Untyped;
use crate::__ops::{PadWindow, Positions, Segment, segments};
use crate::{DynRank, PadMode, Span, Split, Storable, ViewMut};
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// Positions of the window from `start`, which show the positions `run` of the array. A step of 0
/// repeats one position.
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

    /// The positions within this stretch that show the elements of `other`, in the order of `other`.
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

/// Cuts `target` into one piece for each combination of one stretch from each of the axes that
/// follow those of `runs`.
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

/// The stretches of one axis to read from the store. Each of the `segments` is held by one of them.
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
        // The original itself has been read. Only a repeated position is longer than its original.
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
