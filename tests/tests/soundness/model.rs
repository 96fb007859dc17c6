//! A tensor as a plain list, where each operation says which old index each new index reads.

use crate::dice::Dice;
use rankwise::PadMode;

#[derive(Clone, Debug)]
pub struct Model<T> {
    pub extents: Vec<usize>,
    /// In row-major order.
    pub elements: Vec<T>,
}

impl<T: Copy> Model<T> {
    pub fn from_fn(extents: Vec<usize>, mut f: impl FnMut(&[usize]) -> T) -> Self {
        let mut index = vec![0; extents.len()];
        let element = |_| {
            let element = f(&index);
            for axis in (0..index.len()).rev() {
                index[axis] += 1;
                if index[axis] < extents[axis] {
                    break;
                }
                index[axis] = 0;
            }
            element
        };
        let elements = (0..extents.iter().product()).map(element).collect();
        Self { extents, elements }
    }

    /// The element at `position(axis)` on each axis.
    pub fn at(&self, position: impl Fn(usize) -> usize) -> T {
        let place = self
            .extents
            .iter()
            .enumerate()
            .fold(0, |place, (axis, &extent)| {
                assert!(position(axis) < extent);
                place * extent + position(axis)
            });
        self.elements[place]
    }

    /// Keeps the listed positions of each axis.
    pub fn take(&self, positions: &[Vec<usize>]) -> Self {
        Self::from_fn(positions.iter().map(Vec::len).collect(), |index| {
            self.at(|axis| positions[axis][index[axis]])
        })
    }

    pub fn permute(&self, order: &[usize]) -> Self {
        let mut place_of = vec![0; order.len()];
        order
            .iter()
            .enumerate()
            .for_each(|(place, &axis)| place_of[axis] = place);
        Self::from_fn(
            order.iter().map(|&axis| self.extents[axis]).collect(),
            |index| self.at(|axis| index[place_of[axis]]),
        )
    }

    pub fn broadcast(&self, extents: &[usize]) -> Self {
        let added = extents.len() - self.extents.len();
        Self::from_fn(extents.to_vec(), |index| {
            self.at(|axis| index[added + axis].min(self.extents[axis] - 1))
        })
    }

    pub fn concat(&self, other: &Self, axis: usize) -> Self {
        let (mut extents, seam) = (self.extents.clone(), self.extents[axis]);
        extents[axis] += other.extents[axis];
        Self::from_fn(extents, |index| match index[axis].checked_sub(seam) {
            None => self.at(|i| index[i]),
            Some(past) => other.at(|i| if i == axis { past } else { index[i] }),
        })
    }

    /// `None` if the mode has to extend an empty axis.
    pub fn pad(&self, widths: &[(usize, usize)], mode: PadMode<T>) -> Option<Self> {
        let mut sources = Vec::new();
        for (&extent, &(before, after)) in self.extents.iter().zip(widths) {
            if extent == 0 && before + after > 0 && !matches!(mode, PadMode::Constant(_)) {
                return None;
            }
            let positions = -(before as isize)..(extent + after) as isize;
            sources.push(
                positions
                    .map(|position| source(position, extent as isize, mode))
                    .collect::<Vec<_>>(),
            );
        }
        Some(Self::from_fn(
            sources.iter().map(Vec::len).collect(),
            |index| match mode {
                PadMode::Constant(value)
                    if index
                        .iter()
                        .zip(&sources)
                        .any(|(&i, sources)| sources[i].is_none()) =>
                {
                    value
                }
                _ => self.at(|axis| sources[axis][index[axis]].unwrap()),
            },
        ))
    }
}

/// Folds a position back into the axis, one border at a time.
fn source<T>(mut position: isize, extent: isize, mode: PadMode<T>) -> Option<usize> {
    while position < 0 || position >= extent {
        let before = position < 0;
        position = match mode {
            PadMode::Constant(_) => return None,
            _ if extent == 1 => 0,
            PadMode::Edge => position.clamp(0, extent - 1),
            PadMode::Reflect if before => -position,
            PadMode::Reflect => 2 * (extent - 1) - position,
            PadMode::Symmetric if before => -1 - position,
            PadMode::Symmetric => 2 * extent - 1 - position,
            _ if before => position + extent,
            _ => position - extent,
        };
    }
    Some(position.unsigned_abs())
}

/// One of the modes, at random.
pub fn any_mode<T: Copy>(dice: &mut Dice, value: T) -> PadMode<T> {
    dice.pick(&[
        PadMode::Constant(value),
        PadMode::Edge,
        PadMode::Reflect,
        PadMode::Symmetric,
        PadMode::Wrap,
    ])
}
