//! Stands in for the instruction sets and the hints that a target lacks.
#![allow(
    dead_code,
    reason = "each target takes only the stand-ins that it needs"
)]

use super::interface::{LANE, MaskedStores, Vectors};

pub type Narrow = Absent;
pub type Wide = Absent;
pub type Masking = Absent;

/// An instruction set that no processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Absent {}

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
        match self {}
    }
    fn splat(self, _: Bytes) -> Bytes {
        match self {}
    }
    fn or(self, _: Bytes, _: Bytes) -> Bytes {
        match self {}
    }
    fn shuffle(self, _: Bytes, _: Bytes) -> Bytes {
        match self {}
    }
    fn interleave(self, _: usize, _: Bytes, _: Bytes) -> [Bytes; 2] {
        match self {}
    }
    unsafe fn pick(self, _: *const u8, _: [isize; 2], _: Bytes) -> Bytes {
        match self {}
    }
}

impl MaskedStores for Absent {
    type OneLane = Self;

    const NAME: &'static str = "absent";

    #[inline(always)]
    fn detect() -> Option<Self> {
        None
    }
    fn one_lane(self) -> Self {
        self
    }
    fn moves_lines(self) -> bool {
        match self {}
    }
    fn enable<R>(self, _: impl FnOnce() -> R) -> R {
        match self {}
    }
    unsafe fn store_some(self, _: *mut u8, _: u16, _: Bytes) {
        match self {}
    }
}

/// The target has no streaming stores to wait for.
#[inline(always)]
pub fn fence() {}

/// The target fetches ahead by itself, or cannot be asked to.
#[inline(always)]
pub fn prefetch(_address: *const u8) {}

/// As [`prefetch`].
#[inline(always)]
pub fn prefetch_far(_address: *const u8) {}
