//! Which axes of a shape are static and which are symbols, as data for the run-time checks.

use crate::Error;

/// A bit for each axis of a shape, with axis 0 as the lowest.
#[derive(Clone, Copy, Debug)]
pub struct AxisKinds {
    /// The axes with a static extent.
    pub fixed: u8,
    /// The axes whose extent is a symbol.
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

    /// Refuses to stretch a 1 of `from`, whose axes are of these kinds, where a symbol forbids it. A
    /// symbol never stretches, and only a static 1 stretches to one. The last axes line up.
    #[inline]
    pub fn check_stretch(
        self,
        op: &'static str,
        from: &[usize],
        (kinds, to): (Self, &[usize]),
    ) -> Result<(), Error> {
        if self.symbols | kinds.symbols == 0 {
            return Ok(());
        }
        for (own, axis) in (0..from.len()).rev().zip((0..to.len()).rev()) {
            let is_refused = self.is_symbol(own) || kinds.is_symbol(axis) && !has(self.fixed, own);
            if is_refused && from[own] == 1 && to[axis] != 1 {
                let (from, to) = (1, to[axis]);
                return Err(Error::Broadcast { op, axis, from, to });
            }
        }
        Ok(())
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn has(bits: u8, axis: usize) -> bool {
    bits.unbounded_shr(axis as u32) & 1 == 1
}
