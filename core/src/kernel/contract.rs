//! The source and the destination of a kernel, and the debug checks of
//! [the contract](super#the-contract) that they must meet.

pub(super) const MAX_RANK: usize = crate::DynRank::MAX;

/// Elements to read.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    /// The element at index 0.
    pub ptr: *const u8,
    /// The stride of each axis, counted in elements.
    pub strides: &'a [isize],
}

/// Elements to write.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    /// The element at index 0.
    pub ptr: *mut u8,
    /// The stride of each axis, counted in elements.
    pub strides: &'a [isize],
}

impl Source<'_> {
    /// Whether there is a stride for each axis, and the distance from the first element to the last
    /// could fit in one allocation. Each element has `size` bytes.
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
    /// Makes the checks of [`Source::is_valid`], and also checks that no two elements overlap. For
    /// that, the stride of each axis must be larger than the distance that all the axes with
    /// smaller strides cover together.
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
