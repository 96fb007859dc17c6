//! Stands in for the instruction sets and the hints that a target lacks.
#![allow(
    dead_code,
    reason = "each target takes only the stand-ins that it needs"
)]

use super::interface::{LANE, MaskedStores, Vectors};

pub type Narrow = Absent;
pub type Wide = Absent;
pub type Masking = AbsentMasking;

/// An instruction set that no processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Absent(NoVector);

/// A set with masked stores that no processor has. It is a separate type from [`Absent`] because
/// the two traits have methods of the same names, which would be ambiguous on one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AbsentMasking(NoVector);

/// A type with no values. It is wrapped in a private field so that the compiler does not warn that
/// the kernels which take an [`Absent`] are unreachable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum NoVector {}

type Bytes = [u8; LANE];

impl Vectors for Absent {
    type Vector = Bytes;
    type OneLane = Self;

    const NAME: &'static str = "absent";
    const LANES: usize = 1;

    #[inline(always)]
    fn detect() -> Option<Self> {
        None
    }
    fn one_lane(self) -> Self {
        self
    }
    fn enable_with<A, R>(self, _: A, _: impl FnOnce(A) -> R) -> R {
        match self.0 {}
    }
    fn splat(self, _: Bytes) -> Bytes {
        match self.0 {}
    }
    fn or(self, _: Bytes, _: Bytes) -> Bytes {
        match self.0 {}
    }
    fn shuffle(self, _: Bytes, _: Bytes) -> Bytes {
        match self.0 {}
    }
    fn interleave(self, _: usize, _: Bytes, _: Bytes) -> [Bytes; 2] {
        match self.0 {}
    }
    unsafe fn pick(self, _: *const u8, _: [isize; 2], _: Bytes) -> Bytes {
        match self.0 {}
    }
}

impl MaskedStores for AbsentMasking {
    type OneLane = Absent;

    const NAME: &'static str = "absent";

    #[inline(always)]
    fn detect() -> Option<Self> {
        None
    }
    fn one_lane(self) -> Absent {
        match self.0 {}
    }
    fn moves_lines(self) -> bool {
        match self.0 {}
    }
    fn enable<R>(self, _: impl FnOnce() -> R) -> R {
        match self.0 {}
    }
    unsafe fn store_some(self, _: *mut u8, _: u16, _: Bytes) {
        match self.0 {}
    }
}

/// The target has no streaming stores to wait for.
#[inline(always)]
pub fn fence() {}

/// Does nothing, because the target prefetches well enough by itself or has no instruction for it.
#[inline(always)]
pub fn prefetch(_address: *const u8) {}

/// Does nothing, like [`prefetch`].
#[inline(always)]
pub fn prefetch_far(_address: *const u8) {}
