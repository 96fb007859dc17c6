//! Turns the axes of a write into as few loops as it can.
//!
//! The rules of padding are in `rankwise-core`, which cuts a padded axis into linear segments. The
//! shader only finds the segment that a position is in.

use super::reading::Reading;
use crate::__ops::{Extension, Loop, Loops, Order, PadWindow, Place, each_box};
use crate::DynRank;
use crate::gpu::device::WORD;
use alloc::{vec, vec::Vec};

// Each loop advances four offsets, which these constants index. The offsets in the target and the
// source count elements, except that they count words if an element has 8 bytes.
pub const TARGET: usize = 0;
pub const SOURCE: usize = 1;
/// The element's channel, which selects the table that converts it.
pub const CHANNEL: usize = 2;
/// The column at which a piece of a long row starts within that row. It stays 0 until the module
/// `tiles` cuts long rows into pieces.
pub const COLUMN: usize = 3;

/// A padded axis of at least this length gets a separate dispatch for each of its segments. That lets
/// `tiles` cut it into short rows, which it can do only to a loop without padding. At this length the
/// extra dispatches cost little.
const LONG_AXIS: usize = 1 << 16;

/// One loop of a write.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub turns: Loop<4>,
    /// If the axis is padded, this maps each of its positions to one in the source.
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
    /// The loops. After `arranged`, they are in the order of the target's memory, innermost first.
    pub axes: Vec<Axis>,
    /// The offset in each operand from which the loops count.
    pub start: [isize; 4],
    /// Whether the whole block is filled with the constant of the pad or the fill, and not from the
    /// source.
    pub is_constant: bool,
}

/// The blocks of a write to `target`, which is not empty and has elements of `size` bytes.
pub fn plan(target: Place<DynRank>, size: usize, reading: &Reading) -> Vec<Block> {
    // An element of 8 bytes is copied as two words, so an extra loop runs over the words of an
    // element.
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
    /// Adds one more axis to this block. A long padded axis splits it into several blocks.
    fn extended(mut self, strides: [isize; 4], window: PadWindow, border: Extension) -> Vec<Self> {
        let has_border = window.segments(border).nth(1).is_some();
        if has_border && window.len < LONG_AXIS {
            let (extent, window) = (window.len, Some(window));
            let turns = Loop { extent, strides };
            self.axes.push(Axis { turns, window });
            return vec![self];
        }
        // `each_box` gives positions on this axis. Multiplying by its strides makes them offsets.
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

    /// Drops the loops of extent 1, sorts the rest by their stride in the target, and merges
    /// neighbours that are contiguous.
    fn arranged(mut self) -> Self {
        // `Loops` holds only as many loops as a tensor can have axes. We may have two more, for the
        // two words of an 8-byte element and for the repeats of a long border. Any loops that do not
        // fit stay as they are, and become the outermost.
        self.axes.retain(|axis| axis.turns.extent != 1);
        let extra = self.axes.split_off(self.axes.len().min(DynRank::MAX));
        let mut loops = Loops::new();
        loops.start = self.start;
        for &Axis { mut turns, window } in &self.axes {
            if self.is_constant {
                turns.strides = [turns.strides[TARGET], 0, 0, 0];
            } else if window.is_some() {
                // `arrange` must not reverse or merge a padded axis, so it gets a placeholder
                // instead. The positive target stride prevents a reversal. The stride for `COLUMN`,
                // which is 0 in all plain loops, prevents a merge.
                turns.strides = [turns.strides[TARGET].abs(), 0, 0, 1];
            }
            loops.push(turns);
        }
        loops.arrange(Order::MemoryOf(TARGET));

        // Replace each placeholder with its padded axis. No two axes of a target have strides of
        // the same size, so the target stride identifies the axis that a placeholder stands for.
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
