//! Fused multiplication and addition with NEON.

use super::Isa;
pub use super::floats::unfused::widest;
use super::floats::{Floats, Singles};
use core::arch::aarch64::*;
use core::mem::transmute;

#[derive(Clone, Copy, Debug)]
pub struct Fma(());

/// NEON, if this thread may use it.
#[inline]
pub fn usual() -> Option<Fma> {
    Isa::current().vectors.map(|_| Fma(()))
}

macro_rules! floats {
    ($([$float:ty; $len:literal] as $register:ty, $add_mul:ident;)*) => {$(
        impl Floats<$float> for Fma {
            type Vector = [$float; $len];

            const HAS_MANY_REGISTERS: bool = true;

            #[inline(always)]
            fn mul_add(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector {
                // SAFETY: this module is built only for targets that have NEON, and a register
                // holds the same floats as the array.
                unsafe {
                    let [a, b, c] = transmute::<[Self::Vector; 3], [$register; 3]>([a, b, c]);
                    transmute::<$register, Self::Vector>($add_mul(c, a, b))
                }
            }

            #[inline(always)]
            fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
                Floats::<$float>::mul_add(self, a, [1.0; $len], b)
            }
        }
    )*};
}
floats! {
    [f32; 4] as float32x4_t, vfmaq_f32;
    [f64; 2] as float64x2_t, vfmaq_f64;
}

impl Singles for Fma {
    #[cfg(feature = "half")]
    #[inline(always)]
    unsafe fn load_f16(self, from: *const u16) -> [f32; 4] {
        // SAFETY: the caller guarantees that 4 values can be read, and this module is built only
        // for targets that have NEON.
        unsafe { transmute(vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(from)))) }
    }
}
