//! Cuts one axis of a padded window into stretches that are plain strided copies.

/// How a source continues past its borders, by NumPy's rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    /// One value, which is not in the source.
    Constant,
    /// The nearest element.
    Edge,
    /// The mirror image, without the element at the border.
    Reflect,
    /// The mirror image, with the element at the border.
    Symmetric,
    /// The other end of the axis.
    Wrap,
}

/// Positions of the window that map to the source by one linear rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    /// The first position in the window.
    pub start: usize,
    /// How many positions it has.
    pub len: usize,
    /// The first position in the source and the step from it (-1, 0 or 1), or `None` for the
    /// border's constant.
    pub source: Option<(usize, isize)>,
}

/// A window on an axis that is extended endlessly.
#[derive(Clone, Copy, Debug)]
pub struct PadWindow {
    /// Its first position on the axis.
    pub origin: isize,
    /// How many positions it has.
    pub len: usize,
    /// How many positions the axis has before it is extended.
    pub extent: usize,
}

impl PadWindow {
    /// Whether the window stays within the source.
    pub(crate) fn is_inside(self) -> bool {
        self.origin >= 0 && self.origin as usize + self.len <= self.extent
    }

    /// The positions that the window and the source share. Returns where they start in the window,
    /// where they start in the source, and how many there are.
    pub(crate) fn overlap(self) -> (usize, usize, usize) {
        let (start, first) = (
            self.origin.min(0).unsigned_abs(),
            self.origin.max(0) as usize,
        );
        (
            start,
            first,
            self.len
                .saturating_sub(start)
                .min(self.extent.saturating_sub(first)),
        )
    }

    /// The number of positions after which the extended axis repeats. It is `None` if each border
    /// only repeats one value, and so is a single segment.
    pub fn period(self, border: Extension) -> Option<usize> {
        match border {
            Extension::Constant | Extension::Edge => None,
            _ if self.extent == 1 => None,
            Extension::Wrap => Some(self.extent),
            Extension::Symmetric => Some(2 * self.extent),
            Extension::Reflect => Some(2 * self.extent - 2),
        }
    }

    /// The segments that cover the window, in order.
    pub fn segments(self, border: Extension) -> impl Iterator<Item = Segment> {
        let from = move |start| (start < self.len).then(|| self.segment(border, start));
        core::iter::successors(from(0), move |last| from(last.start + last.len))
    }

    /// The longest segment that begins at position `start` of the window.
    pub(crate) fn segment(self, border: Extension, start: usize) -> Segment {
        let (at, extent) = (self.origin + start as isize, self.extent);
        let distance = at.unsigned_abs();
        let (len, source) = if at >= 0 && distance < extent {
            (extent - distance, Some((distance, 1)))
        } else if let Some(period) = self.period(border) {
            let phase = if at < 0 {
                period - 1 - (distance - 1) % period
            } else {
                distance % period
            };
            if phase < extent {
                (extent - phase, Some((phase, 1)))
            } else {
                let repeats_edge = matches!(border, Extension::Symmetric);
                let mirrored = period - phase - usize::from(repeats_edge);
                (period - phase, Some((mirrored, -1)))
            }
        } else {
            let len = if at < 0 { distance } else { usize::MAX };
            match border {
                Extension::Constant => (len, None),
                _ => (len, Some((if at < 0 { 0 } else { extent - 1 }, 0))),
            }
        };
        Segment {
            start,
            len: len.min(self.len - start),
            source,
        }
    }
}
