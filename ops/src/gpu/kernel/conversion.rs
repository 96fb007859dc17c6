//! Converts bytes to floats through tables.
//!
//! WGSL lets each card choose how to round, whether to fuse a product with a sum, and whether to
//! flush tiny numbers to zero. So the host computes the result for each of the 256 bytes in each
//! channel, and the shader only looks it up.

use crate::__ops::{Extension, PadWindow, Segment};
use alloc::vec::Vec;
use core::ops::Range;

/// The lookup table of one channel. It maps each byte to the bits of the float that it becomes.
pub type Table = [u32; 256];

/// How bytes become floats.
#[derive(Clone, Copy)]
pub struct Conversion<'a> {
    /// The axis of the channels, or `None` if one scale and one offset apply to every element.
    pub axis: Option<usize>,
    /// One scale for each channel, or one for all.
    pub scales: &'a [f32],
    /// One offset for each channel, or one for all.
    pub offsets: &'a [f32],
    /// Computes the table for a scale and an offset.
    pub table: fn(f32, f32) -> Table,
}

impl Conversion<'_> {
    /// The tables of some of the channels.
    pub fn tables(&self, channels: Range<usize>) -> Vec<Table> {
        let pick = |values: &[f32], channel: usize| values[channel % values.len()];
        let table = |channel| (self.table)(pick(self.scales, channel), pick(self.offsets, channel));
        channels.map(table).collect()
    }
}

/// A part of a write that needs the tables of only some channels.
pub struct Piece {
    /// Its positions in the target, on the axis of the channels.
    pub positions: Range<usize>,
    /// The channels of the source that it reads.
    pub channels: Range<usize>,
}

/// Cuts `window`, which lies on the axis of the channels, into pieces that each read at most `most`
/// channels.
pub fn pieces(window: PadWindow, border: Extension, most: usize) -> impl Iterator<Item = Piece> {
    window
        .segments(border)
        .flat_map(move |Segment { start, len, source }| {
            // A segment that repeats one channel, or holds the padding constant, needs at most one
            // table, so it is not cut.
            let (first, step) = source.unwrap_or_default();
            let longest = if step == 0 { len } else { most };
            (0..len).step_by(longest).map(move |from| {
                let to = len.min(from + longest);
                let channel =
                    |position: usize| first.wrapping_add_signed(position.cast_signed() * step);
                let (one_end, other_end) = (channel(from), channel(to - 1));
                Piece {
                    positions: start + from..start + to,
                    channels: one_end.min(other_end)..one_end.max(other_end) + 1,
                }
            })
        })
}
