//! Random layouts in memory that notices stray accesses.

use core::ops::{Deref, DerefMut};
use std::vec;
use std::vec::Vec;

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((z ^ z >> 31) % bound as u64) as usize
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn size(&mut self) -> usize {
        self.pick(&[1, 1, 1, 2, 2, 3, 4, 4, 8, 12, 16, 0, 5, 40, 100])
    }

    /// Extents around the vector and tile sizes, with a product of at most `budget`.
    pub fn extents(&mut self, mut budget: usize) -> Vec<usize> {
        let rank = self.pick(&[0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 7, 10, 16]);
        let mut extents = vec![1; rank];
        for extent in extents.iter_mut().rev() {
            let bound = if rank > 5 {
                2
            } else {
                self.pick(&[4, 4, 18, 70, 400])
            };
            *extent = (1 + self.below(bound)).min(budget);
            budget /= *extent;
        }
        if rank > 0 && self.one_in(40) {
            extents[self.below(rank)] = 0;
        }
        extents
    }
}

/// Strides, and where their elements lie in a buffer that they span exactly.
#[derive(Debug)]
pub struct Placement {
    pub extents: Vec<usize>,
    pub strides: Vec<isize>,
    /// The element at index 0.
    pub first: usize,
    pub len: usize,
}

impl Placement {
    pub fn new(extents: &[usize], strides: &[isize]) -> Self {
        let (mut first, mut len) = (0, 0);
        if !extents.contains(&0) {
            len = 1;
            for (&extent, &stride) in extents.iter().zip(strides) {
                let span = (extent - 1) * stride.unsigned_abs();
                len += span;
                first += if stride < 0 { span } else { 0 };
            }
        }
        Self {
            extents: extents.to_vec(),
            strides: strides.to_vec(),
            first,
            len,
        }
    }

    /// Permuted, stepped, reversed and spaced at random. A source may also overlap itself.
    pub fn random(random: &mut Random, extents: &[usize], is_source: bool) -> Self {
        let rank = extents.len();
        let mut order: Vec<usize> = (0..rank).rev().collect();
        let plain = random.below(4) < if is_source { 1 } else { 3 };
        if random.one_in(if is_source { 2 } else { 8 }) {
            (1..rank).for_each(|k| order.swap(k, random.below(k + 1)));
        }
        let mut strides = vec![0; rank];
        let mut span = 1;
        let odds = rank + 2;
        for axis in order {
            let mut stride = span;
            if !plain && random.one_in(odds) {
                stride *= 2 + random.below(4) as isize;
            }
            span = stride * extents[axis].max(1) as isize;
            if !plain && random.one_in(odds) {
                span += 1 + random.below(3) as isize;
            }
            if is_source && random.one_in(2 * odds) {
                stride = random.below(3) as isize;
            }
            strides[axis] = if !plain && random.one_in(3) {
                -stride
            } else {
                stride
            };
            if extents[axis] == 1 || extents.contains(&0) {
                strides[axis] = random.pick(&[0, 1, isize::MIN, isize::MAX]);
            }
        }
        Self::new(extents, &strides)
    }

    pub fn position(&self, index: &[usize]) -> usize {
        let steps = index.iter().zip(&self.strides);
        steps.fold(self.first as isize, |at, (&i, &stride)| {
            at + i as isize * stride
        }) as usize
    }
}

/// Calls `visit` with every index, in row-major order.
pub fn each_index(extents: &[usize], mut visit: impl FnMut(&[usize])) {
    if extents.contains(&0) {
        return;
    }
    let mut index = vec![0; extents.len()];
    loop {
        visit(&index);
        let Some(axis) = (0..index.len()).rfind(|&k| index[k] + 1 < extents[k]) else {
            return;
        };
        index[axis] += 1;
        index[axis + 1..].fill(0);
    }
}

/// Random bytes. On Linux they begin or end at a page that faults, which also catches the loads
/// that a sanitizer cannot see.
pub struct Guarded {
    _storage: Vec<u8>,
    bytes: *mut [u8],
    guard: *mut u8,
}

/// A multiple of every page size.
const GUARD: usize = 1 << 16;

impl Guarded {
    pub fn new(random: &mut Random, len: usize) -> Self {
        let mut storage = Vec::<u8>::with_capacity(len + 2 * GUARD);
        let base = storage.as_mut_ptr();
        let (guard, start) = if random.one_in(2) {
            let guard = base.wrapping_add(base.align_offset(GUARD));
            (guard, guard.wrapping_add(GUARD))
        } else {
            let start = base.wrapping_add(base.wrapping_add(len).align_offset(GUARD));
            (start.wrapping_add(len), start)
        };
        let mut state = random.below(usize::MAX) as u32;
        for offset in 0..len {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            // SAFETY: the capacity holds the bytes, the guard and its alignment.
            unsafe { start.add(offset).write((state >> 24) as u8) };
        }
        let guarded = Self {
            _storage: storage,
            bytes: core::ptr::slice_from_raw_parts_mut(start, len),
            guard,
        };
        guarded.protect(0);
        guarded
    }

    fn protect(&self, access: core::ffi::c_int) {
        #[cfg(all(target_os = "linux", not(miri)))]
        {
            unsafe extern "C" {
                fn mprotect(
                    address: *mut u8,
                    length: usize,
                    access: core::ffi::c_int,
                ) -> core::ffi::c_int;
            }
            // SAFETY: whole pages of our own storage, which nothing uses.
            assert_eq!(unsafe { mprotect(self.guard, GUARD, access) }, 0);
        }
        #[cfg(not(all(target_os = "linux", not(miri))))]
        let _ = (self.guard, access);
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        const READ_AND_WRITE: core::ffi::c_int = 3;
        self.protect(READ_AND_WRITE);
    }
}

impl Deref for Guarded {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: initialized bytes of our own storage.
        unsafe { &*self.bytes }
    }
}

impl DerefMut for Guarded {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: initialized bytes of our own storage.
        unsafe { &mut *self.bytes }
    }
}
