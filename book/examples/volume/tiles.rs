//! Cuts a volume into tiles, and deals them out to the parts.

use std::{array, str::FromStr};

/// A tile grows to about this many voxels. A larger one decodes fewer chunks only for its halo.
const VOXELS: usize = 1 << 24;
/// Tiles stay small enough for each part to get this many, so that the parts are about equal.
const TILES_PER_PART: usize = 16;

/// The share `number` of `count`, from 1.
#[derive(Clone, Copy)]
pub struct Part {
    number: usize,
    count: usize,
}

impl FromStr for Part {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/');
        match numbers.map(|(number, count)| (number.parse(), count.parse())) {
            Some((Ok(number @ 1..), Ok(count))) if number <= count => Ok(Self { number, count }),
            _ => Err("expected a share such as 2/8, which counts from 1/8 to 8/8"),
        }
    }
}

/// The tiles of one part.
pub struct Tiles {
    extents: [usize; 3],
    tile: [usize; 3],
    part: Part,
}

impl Tiles {
    /// Tiles of a volume of `extents`, each of them a whole number of blocks of the extents `unit`.
    /// All the parts of one count choose the same size.
    pub fn new(extents: &[usize], unit: &[usize], part: Part) -> Self {
        let extents = array::from_fn(|axis| extents[axis]);
        let mut tile: [usize; 3] = array::from_fn(|axis| unit[axis]);
        while let Some(shortest) = (0..3)
            .filter(|&axis| tile[axis] < extents[axis])
            .min_by_key(|&axis| tile[axis])
            && 2 * product(tile) <= VOXELS
            && product(counts(extents, tile)) / part.count >= 2 * TILES_PER_PART
        {
            tile[shortest] *= 2;
        }
        Self {
            extents,
            tile,
            part,
        }
    }

    /// The first voxel and the extents of each tile.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = ([usize; 3], [usize; 3])> {
        let counts @ [_, rows, columns] = counts(self.extents, self.tile);
        let numbers = (self.part.number - 1..product(counts)).step_by(self.part.count);
        numbers.map(move |n| {
            let index = [n / columns / rows, n / columns % rows, n % columns];
            let first: [usize; 3] = array::from_fn(|axis| index[axis] * self.tile[axis]);
            let left = |axis: usize| self.extents[axis] - first[axis];
            (
                first,
                array::from_fn(|axis| self.tile[axis].min(left(axis))),
            )
        })
    }
}

/// How many tiles there are along each axis.
fn counts(extents: [usize; 3], tile: [usize; 3]) -> [usize; 3] {
    array::from_fn(|axis| extents[axis].div_ceil(tile[axis]))
}

fn product([a, b, c]: [usize; 3]) -> usize {
    a * b * c
}
