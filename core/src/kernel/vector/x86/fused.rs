//! Fused multiplication and addition on x86, with vectors of 32 and of 64 bytes.

use super::arch::*;
use crate::kernel::vector::Isa;
use crate::kernel::vector::floats::{Floats, Singles};
use core::mem::transmute;

#[derive(Clone, Copy, Debug)]
pub struct Fma(());

#[derive(Clone, Copy, Debug)]
pub struct Fma512(());

/// Vectors of 32 bytes, if this thread may use them.
#[inline]
pub fn usual() -> Option<Fma> {
    (Isa::current().wide().is_some() && has!("fma", "f16c")).then_some(Fma(()))
}

/// Vectors of 64 bytes, if this thread may use them.
#[inline]
pub fn widest() -> Option<Fma512> {
    Isa::current().masking.map(|_| Fma512(()))
}

macro_rules! floats {
    ($set:ty, $features:literal, $has_many:literal: $([$float:ty; $len:literal] as $register:ty, $mul_add:ident;)*) => {$(
        impl Floats<$float> for $set {
            type Vector = [$float; $len];

            const HAS_MANY_REGISTERS: bool = $has_many;

            #[inline(always)]
            fn enable<R>(self, f: impl FnOnce() -> R) -> R {
                #[target_feature(enable = $features)]
                fn enabled<R>(f: impl FnOnce() -> R) -> R {
                    f()
                }
                // SAFETY: `self` proves that the processor has these.
                unsafe { enabled(f) }
            }

            #[inline(always)]
            fn mul_add(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector {
                // SAFETY: `self` proves that the processor has the instruction, and a register
                // holds the same floats as the array.
                unsafe {
                    let [a, b, c] = transmute::<[Self::Vector; 3], [$register; 3]>([a, b, c]);
                    transmute::<$register, Self::Vector>($mul_add(a, b, c))
                }
            }

            #[inline(always)]
            fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
                Floats::<$float>::mul_add(self, a, [1.0; $len], b)
            }
        }
    )*};
}
floats! { Fma, "avx2,fma,f16c", false:
    [f32; 8] as __m256, _mm256_fmadd_ps;
    [f64; 4] as __m256d, _mm256_fmadd_pd;
}
floats! { Fma512, "avx512f", true:
    [f32; 16] as __m512, _mm512_fmadd_ps;
    [f64; 8] as __m512d, _mm512_fmadd_pd;
}

impl Singles for Fma {
    #[cfg(feature = "half")]
    #[inline(always)]
    unsafe fn load_f16(self, from: *const u16) -> [f32; 8] {
        // SAFETY: the caller guarantees that 8 values can be read, and `self` proves that the
        // processor has F16C.
        unsafe { transmute(_mm256_cvtph_ps(_mm_loadu_si128(from.cast()))) }
    }
}

impl Singles for Fma512 {
    #[cfg(feature = "half")]
    #[inline(always)]
    unsafe fn load_f16(self, from: *const u16) -> [f32; 16] {
        // SAFETY: the caller guarantees that 16 values can be read, and `self` proves that the
        // processor has AVX-512.
        unsafe { transmute(_mm512_cvtph_ps(_mm256_loadu_si256(from.cast()))) }
    }
}
