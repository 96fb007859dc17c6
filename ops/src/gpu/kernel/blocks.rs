//! Turns the axes of a write into as few loops as it can.
//!
//! No rule of padding is written here. Core cuts a padded axis into segments, and the shader only
//! looks a position up among them.

use super::Reading;
use crate::__private::{Extension, Loop, Loops, Order, PadWindow, each_box};
use crate::DynRank;
use crate::gpu::{place::Place, storage::WORD};
use alloc::{vec, vec::Vec};

// A loop has four operands. The target and the source count elements, or words if an element has
// two. The third is the position in the list of scales and offsets.
pub const TARGET: usize = 0;
pub const SOURCE: usize = 1;
/// How far a piece of a long row is from the start of that row. Only `tiles` cuts rows into pieces.
pub const COLUMN: usize = 3;

/// A padded axis this long is cut into boxes, with a dispatch for each. Only plain loops can be
/// folded into short rows, and at this length the extra dispatches cost little.
const LONG_AXIS: usize = 1 << 16;

/// One loop of a write.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub turns: Loop<4>,
    /// For a padded axis, which position of the source each turn reads.
    pub window: Option<PadWindow>,
}

impl Axis {
    pub fn plain(turns: Loop<4>) -> Self {
        let window = None;
        Self { turns, window }
    }
}

/// The part of a write that one dispatch does.
#[derive(Clone, Debug)]
pub struct Block {
    /// Once they are arranged, these are in the order of the target's memory, innermost first.
    pub axes: Vec<Axis>,
    /// The offset in each operand from which the loops count.
    pub start: [isize; 4],
    /// Whether every element is the constant.
    pub is_constant: bool,
}

/// The blocks of a write to `target`, which is not empty and has elements of `size` bytes.
pub fn plan(target: Place<DynRank>, size: usize, reading: &Reading) -> Vec<Block> {
    // An element of 8 bytes moves as two words, which take one more loop.
    let words = size.div_ceil(WORD);
    let in_words = |elements: isize| elements.wrapping_mul(words.cast_signed());
    let source = reading.source.map(|(_, place)| place);
    let channels = reading.conversion.as_ref().and_then(|all| all.axis);
    let mut blocks = vec![Block {
        axes: vec![Axis::plain(Loop {
            extent: words,
            strides: [1, 1, 0, 0],
        })],
        start: [target.first, source.map_or(0, |place| place.first), 0, 0].map(in_words),
        is_constant: source.is_none(),
    }];
    for (axis, &len) in target.layout.extents().iter().enumerate() {
        let strides = [
            in_words(target.layout.strides()[axis]),
            source.map_or(0, |place| in_words(place.layout.strides()[axis])),
            isize::from(channels == Some(axis)),
            0,
        ];
        let window = PadWindow {
            origin: reading.origin[axis],
            len,
            extent: source.map_or(len, |place| place.layout.extents()[axis]),
        };
        let extended = |block| Block::extended(block, strides, window, reading.border);
        blocks = blocks.into_iter().flat_map(extended).collect();
    }
    blocks.into_iter().map(Block::arranged).collect()
}

impl Block {
    /// The blocks that this one becomes with one more axis.
    fn extended(mut self, strides: [isize; 4], window: PadWindow, border: Extension) -> Vec<Self> {
        let has_border = window.segments(border).nth(1).is_some();
        if has_border && window.len < LONG_AXIS {
            let (extent, window) = (window.len, Some(window));
            let turns = Loop { extent, strides };
            self.axes.push(Axis { turns, window });
            return vec![self];
        }
        // The boxes count positions on this axis, and its strides turn those into offsets.
        let offsets = |[target, source]: [isize; 2]| -> [isize; 4] {
            let positions = [target, source, source, 0];
            core::array::from_fn(|operand| positions[operand].wrapping_mul(strides[operand]))
        };
        let mut blocks = Vec::new();
        each_box(window, border, &mut |loops, corner| {
            let mut block = self.clone();
            for &Loop { extent, strides } in loops {
                let strides = offsets(strides);
                block.axes.push(Axis::plain(Loop { extent, strides }));
            }
            let shift = offsets([corner.dst, corner.src.unwrap_or(0)]);
            for (start, shift) in block.start.iter_mut().zip(shift) {
                *start = start.wrapping_add(shift);
            }
            block.is_constant |= corner.src.is_none();
            blocks.push(block);
        });
        blocks
    }

    /// Drops, orders and merges the loops.
    fn arranged(mut self) -> Self {
        // Core arranges as many loops as a tensor can have axes. At the highest ranks, halves and
        // periods can add one or two more, which simply go outside the others.
        self.axes.retain(|axis| axis.turns.extent != 1);
        let extra = self.axes.split_off(self.axes.len().min(DynRank::MAX));
        let mut loops = Loops::new();
        loops.start = self.start;
        for &Axis { mut turns, window } in &self.axes {
            if self.is_constant {
                turns.strides = [turns.strides[TARGET], 0, 0, 0];
            } else if window.is_some() {
                // A padded axis must be neither reversed nor merged, so a stand-in is arranged in
                // its place. Its target stride is positive, and it alone moves the operand
                // `COLUMN`, so no neighbour can continue it.
                turns.strides = [turns.strides[TARGET].abs(), 0, 0, 1];
            }
            loops.push(turns);
        }
        loops.arrange(Order::MemoryOf(TARGET));

        // No two axes of a target have strides of the same size, so the stride tells which axis a
        // stand-in replaces.
        let restore = |&turns: &Loop<4>| {
            let is_meant = |axis: &&Axis| {
                turns.strides[COLUMN] == 1
                    && axis.window.is_some()
                    && axis.turns.strides[TARGET].abs() == turns.strides[TARGET]
            };
            *self
                .axes
                .iter()
                .find(is_meant)
                .unwrap_or(&Axis::plain(turns))
        };
        Self {
            axes: loops.iter().map(restore).chain(extra).collect(),
            start: loops.start,
            ..self
        }
    }
}
