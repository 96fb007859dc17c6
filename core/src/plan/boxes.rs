//! Cuts a padded window into boxes that are plain strided copies.

use super::border::{Extension, PadWindow};
use super::loops::Pair;
use crate::shape::List;

/// One axis of a pad. The axis's extent is the window's length.
#[derive(Clone, Copy)]
pub struct PaddedAxis {
    pub axis: Pair,
    pub window: PadWindow,
}

/// Where a box begins, as offsets from index 0.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    /// The offset in the destination.
    pub dst: isize,
    /// The offset in the source, or `None` if the box holds the border's constant.
    pub src: Option<isize>,
}

/// Calls `visit` with the loops and the corner of each box of one padded axis. The strides and the
/// offsets count positions on that axis.
pub fn each_box(window: PadWindow, border: Extension, visit: &mut dyn FnMut(&[Pair], Corner)) {
    let (axis, fold_periods) = (Pair::new(window.len, 1, 1), true);
    let mut boxes = Boxes {
        border,
        fold_periods,
        visit,
    };
    boxes.of(&[PaddedAxis { axis, window }]);
}

/// Lists the boxes of some padded axes: every combination of their segments.
pub struct Boxes<'a> {
    pub border: Extension,
    /// Whether a segment that recurs in each period becomes one box with an extra axis over the
    /// periods. Otherwise each period has boxes of its own.
    pub fold_periods: bool,
    /// This is called for each box, with its axes, outermost first, and its corner.
    pub visit: &'a mut dyn FnMut(&[Pair], Corner),
}

impl Boxes<'_> {
    pub fn of(&mut self, padded: &[PaddedAxis]) {
        self.extend(
            padded,
            &mut List::new(),
            Corner {
                dst: 0,
                src: Some(0),
            },
        );
    }

    fn extend(&mut self, padded: &[PaddedAxis], chosen: &mut List<Pair>, corner: Corner) {
        let Some((&PaddedAxis { axis, window }, inner)) = padded.split_first() else {
            return (self.visit)(chosen, corner);
        };
        let depth = chosen.len();
        if corner.src.is_none() {
            chosen.push(axis);
            self.extend(inner, chosen, corner);
            return chosen.truncate(depth);
        }
        let period = match window.period(self.border) {
            Some(period) if self.fold_periods && period <= window.len / 2 => period,
            _ => 0,
        };
        let mut start = 0;
        while start < window.len {
            let mut segment = window.segment(self.border, start);
            let in_first_period = start < period;
            if in_first_period {
                segment.len = segment.len.min(period - start);
                chosen.push(Pair::new(
                    window.len / period,
                    axis.dst() * period as isize,
                    0,
                ));
            }
            let step = segment.source.map_or(0, |(_, step)| step);
            chosen.push(Pair::new(
                segment.len,
                axis.dst(),
                axis.src().wrapping_mul(step),
            ));
            let corner = Corner {
                dst: corner.dst + axis.dst() * start as isize,
                src: match (corner.src, segment.source) {
                    (Some(src), Some((first, _))) => {
                        Some(src.wrapping_add(axis.src().wrapping_mul(first as isize)))
                    }
                    _ => None,
                },
            };
            self.extend(inner, chosen, corner);
            chosen.truncate(depth);
            start += segment.len;
            if start == period {
                start = window.len - window.len % period;
            }
        }
    }
}
