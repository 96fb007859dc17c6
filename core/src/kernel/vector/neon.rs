//! NEON, which every 64-bit Arm processor with an operating system has.

pub use super::absent::{Masking, Wide, fence, prefetch, prefetch_far};
use super::interface::{LANE, Vectors};
use core::arch::aarch64::*;
use core::arch::asm;

pub type Narrow = Neon;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neon(());

impl Vectors for Neon {
    type Vector = uint8x16_t;
    type OneLane = Self;

    const NAME: &'static str = "neon";
    const LANES: usize = 1;

    #[inline(always)]
    fn detect() -> Option<Self> {
        Some(Self(()))
    }

    #[inline(always)]
    fn one_lane(self) -> Self {
        self
    }

    #[inline(always)]
    fn enable_with<A, R>(self, argument: A, f: impl FnOnce(A) -> R) -> R {
        f(argument)
    }

    #[inline(always)]
    fn splat(self, bytes: [u8; LANE]) -> uint8x16_t {
        // SAFETY: the array is a vector's worth of bytes.
        unsafe { self.load(bytes.as_ptr()) }
    }

    #[inline(always)]
    fn or(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: this module is built only for targets that have NEON.
        unsafe { vorrq_u8(a, b) }
    }

    #[inline(always)]
    fn shuffle(self, bytes: uint8x16_t, indices: uint8x16_t) -> uint8x16_t {
        // SAFETY: this module is built only for targets that have NEON.
        unsafe { vqtbl1q_u8(bytes, indices) }
    }

    #[inline(always)]
    fn interleave(self, width: usize, a: uint8x16_t, b: uint8x16_t) -> [uint8x16_t; 2] {
        macro_rules! zip {
            ($widen:ident, $low:ident, $high:ident, $narrow:ident) => {
                [$narrow($low($widen(a), $widen(b))), $narrow($high($widen(a), $widen(b)))]
            };
        }
        // SAFETY: this module is built only for targets that have NEON.
        unsafe {
            match width {
                1 => [vzip1q_u8(a, b), vzip2q_u8(a, b)],
                2 => zip!(vreinterpretq_u16_u8, vzip1q_u16, vzip2q_u16, vreinterpretq_u8_u16),
                4 => zip!(vreinterpretq_u32_u8, vzip1q_u32, vzip2q_u32, vreinterpretq_u8_u32),
                _ => zip!(vreinterpretq_u64_u8, vzip1q_u64, vzip2q_u64, vreinterpretq_u8_u64),
            }
        }
    }

    #[inline(always)]
    unsafe fn pick(self, base: *const u8, [offset, _]: [isize; 2], indices: uint8x16_t) -> uint8x16_t {
        let bytes;
        // SAFETY: the caller guarantees that the 16 bytes lie within one allocation, and that those
        // which `indices` name can be read. No others leave the assembly.
        unsafe {
            asm!(
                "ldr {bytes:q}, [{base}, {offset}]",
                "tbl {bytes:v}.16b, {{{bytes:v}.16b}}, {indices:v}.16b",
                bytes = out(vreg) bytes,
                indices = in(vreg) indices,
                base = in(reg) base,
                offset = in(reg) offset,
                options(pure, readonly, nostack, preserves_flags),
            );
        }
        bytes
    }
}
