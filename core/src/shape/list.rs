//! An inline list with room for the axes of any shape.

use super::DynRank;
use core::hash::{Hash, Hasher};
use core::ops::{Deref, DerefMut};
use core::{fmt, mem::MaybeUninit};

/// Up to [`DynRank::MAX`] values. The unused places stay uninitialized, because clearing them would
/// add a fifth to the time of slicing a `DynRank`.
#[derive(Clone, Copy)]
pub struct List<E: Copy> {
    /// The first `len` are initialized.
    values: [MaybeUninit<E>; DynRank::MAX],
    len: usize,
}

impl<E: Copy> List<E> {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            values: [const { MaybeUninit::uninit() }; DynRank::MAX],
            len: 0,
        }
    }

    /// Panics if the list is full.
    #[inline(always)]
    pub fn push(&mut self, value: E) {
        self.values[self.len].write(value);
        self.len += 1;
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}

impl<E: Copy> Deref for List<E> {
    type Target = [E];

    #[inline(always)]
    fn deref(&self) -> &[E] {
        // SAFETY: these are initialized.
        unsafe { self.values[..self.len].assume_init_ref() }
    }
}

impl<E: Copy> DerefMut for List<E> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [E] {
        // SAFETY: these are initialized.
        unsafe { self.values[..self.len].assume_init_mut() }
    }
}

impl<E: Copy + PartialEq> PartialEq for List<E> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<E: Copy + Eq> Eq for List<E> {}

impl<E: Copy + Hash> Hash for List<E> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl<E: Copy + fmt::Debug> fmt::Debug for List<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
