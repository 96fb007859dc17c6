//! The run-time rules of broadcasting, and the errors that they give.

use crate::Error;
use alloc::boxed::Box;

/// What the type of a shape says of its axes, as plain data.
#[derive(Clone, Copy, Debug)]
pub struct AxisKinds {
    /// A bit for each axis with a static extent. Axis 0 is the lowest.
    pub fixed: u8,
    /// A bit for each axis whose extent is a symbol.
    pub symbols: u8,
}

impl AxisKinds {
    /// Each extent is `_`.
    pub const RUN_TIME: Self = Self {
        fixed: 0,
        symbols: 0,
    };

    /// Whether the extent of `axis` is a symbol.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_symbol(self, axis: usize) -> bool {
        has(self.symbols, axis)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn has(bits: u8, axis: usize) -> bool {
    bits.unbounded_shr(axis as u32) & 1 == 1
}

/// One side of a broadcast.
#[derive(Clone, Copy, Debug)]
pub struct Side<'a> {
    pub extents: &'a [usize],
    pub kinds: AxisKinds,
    /// The name of each axis. It is empty if the rank is not static.
    pub names: &'static [Option<&'static str>],
}

impl Side<'_> {
    /// Refuses to stretch this side to `target`, by NumPy's rule and those of symbols. The last
    /// `skipped` axes of both are left out. Leading axes of 1 that `target` lacks are dropped.
    #[inline(never)]
    pub fn check_stretch(
        self,
        op: &'static str,
        target: Side,
        skipped: usize,
    ) -> Result<(), Error> {
        let [count, room] = [self, target].map(|side| side.extents.len().saturating_sub(skipped));
        for (own, &from) in self.extents[..count].iter().enumerate() {
            match (own + room).checked_sub(count) {
                None if from != 1 => return Err(self.too_many_axes(op, target)),
                None => {}
                Some(axis) => self.check_axis(op, own, target, axis)?,
            }
        }
        Ok(())
    }

    /// Refuses to stretch the axis `own` to the one of `target` that is numbered `axis`. A symbol
    /// never stretches, and only a static 1 stretches to one.
    pub fn check_axis(
        self,
        op: &'static str,
        own: usize,
        target: Side,
        axis: usize,
    ) -> Result<(), Error> {
        let (from, to) = (self.extents[own], target.extents[axis]);
        let is_held = self.kinds.is_symbol(own)
            || target.kinds.is_symbol(axis) && !has(self.kinds.fixed, own);
        if from == to || from == 1 && !is_held {
            return Ok(());
        }
        let name = |side: Side, axis: usize| side.names.get(axis).copied().flatten();
        Err(Error::Broadcast {
            op,
            axis,
            from,
            to,
            name: name(target, axis).or(name(self, own)),
            shapes: Box::new([self.extents.into(), target.extents.into()]),
        })
    }

    /// The error for a side with more axes than its `target`.
    #[cold]
    pub fn too_many_axes(self, op: &'static str, target: Side) -> Error {
        Error::RankMismatch {
            op,
            expected: target.extents.len(),
            found: self.extents.len(),
            shapes: Some(Box::new([self.extents.into(), target.extents.into()])),
        }
    }
}

/// Refuses two sides that do not broadcast to a common shape.
pub fn check_together(op: &'static str, [left, right]: [Side; 2]) -> Result<(), Error> {
    let axes = |side: Side| (0..side.extents.len()).rev();
    axes(left)
        .zip(axes(right))
        .try_for_each(|(a, b)| match left.extents[a] {
            1 => left.check_axis(op, a, right, b),
            _ => right.check_axis(op, b, left, a),
        })
}
