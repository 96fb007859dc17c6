//! The two sides of a kernel, and the checks of [their contract](super#the-contract).

pub(super) const MAX_RANK: usize = crate::DynRank::MAX;

/// Elements to read.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    /// The element at index 0.
    pub ptr: *const u8,
    /// In elements.
    pub strides: &'a [isize],
}

/// Elements to write.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    /// The element at index 0.
    pub ptr: *mut u8,
    /// In elements.
    pub strides: &'a [isize],
}

impl Source<'_> {
    /// Whether there is a stride for each axis, and elements of `size` bytes span no more than an
    /// allocation can.
    pub(super) fn is_valid(self, size: usize, extents: &[usize]) -> bool {
        if extents.len() > MAX_RANK || self.strides.len() != extents.len() {
            return false;
        }
        let mut span = 1_usize;
        for (&extent, stride) in extents.iter().zip(self.strides) {
            if extent == 0 {
                return true;
            }
            span = span.saturating_add(stride.unsigned_abs().saturating_mul(extent - 1));
        }
        !self.ptr.is_null() && span.saturating_mul(size) <= isize::MAX.cast_unsigned()
    }
}

impl Target<'_> {
    /// As [`Source::is_valid`], and each axis steps past all that the finer ones reach, so that no
    /// two elements overlap.
    pub(super) fn is_valid(self, size: usize, extents: &[usize]) -> bool {
        let Self { ptr, strides } = self;
        let is_source = Source { ptr, strides }.is_valid(size, extents);
        if !is_source || size == 0 || extents.contains(&0) {
            return is_source;
        }
        let step = |axis: usize| strides[axis].unsigned_abs();
        for axis in 0..extents.len() {
            let mut reach = 0;
            for (finer, extent) in extents.iter().enumerate() {
                if finer != axis && step(finer) <= step(axis) {
                    reach += step(finer) * (extent - 1);
                }
            }
            if extents[axis] > 1 && step(axis) <= reach {
                return false;
            }
        }
        true
    }
}
