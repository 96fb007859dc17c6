//! Weights of any stored type behind one type, so that the loops around them are compiled once.

use super::origins::Origins;
use super::stored::Stored;
use super::thin::{self, Operands};
use crate::Number;
use crate::kernel::vector::vectorized_into;
use crate::plan::product::{Offsets, ProductPlan, RIGHT, SCALES, Step};
use alloc::vec::Vec;
use core::any::TypeId;

/// A type of weights that the kernel for a few rows converts in its registers.
#[derive(Clone, Copy, Debug)]
pub enum Direct {
    /// With zero points of 0.
    I8,
    #[cfg(feature = "half")]
    F16,
    #[cfg(feature = "half")]
    Bf16,
}

/// The addresses of the first weight, scale and zero point, with what is known of their type.
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    values: *const u8,
    scales: *const f32,
    zero_points: *const u8,
    convert: unsafe fn(&Self, Offsets, Step, &mut [f32]),
    pub(super) direct: Option<Direct>,
}

// SAFETY: the addresses are those of numbers, which the unsafe methods only read.
unsafe impl Sync for Weights {}

impl Weights {
    /// Integers that stand for `(value - zero_point) * scale`. `is_symmetric` says that every zero
    /// point is 0.
    pub fn quantized<W: Number>(
        values: *const W,
        scales: *const f32,
        zero_points: *const W,
        is_symmetric: bool,
    ) -> Self {
        let is_direct = is_symmetric && TypeId::of::<W>() == TypeId::of::<i8>();
        Self {
            values: values.cast(),
            scales,
            zero_points: zero_points.cast(),
            convert: Self::dequantize::<W>,
            direct: is_direct.then_some(Direct::I8),
        }
    }

    /// Weights of the type `f16` or `bf16`, whose plan must not move through the scales. It panics
    /// for any other type.
    #[cfg(feature = "half")]
    pub fn halves<W: 'static>(values: *const W) -> Self {
        Self::halves_of(TypeId::of::<W>(), values.cast())
    }

    #[cfg(feature = "half")]
    fn halves_of(element: TypeId, values: *const u8) -> Self {
        let is_f16 = element == TypeId::of::<half::f16>();
        assert!(is_f16 || element == TypeId::of::<half::bf16>());
        Self {
            values,
            scales: &1.0,
            zero_points: core::ptr::null(),
            convert: if is_f16 {
                Self::widen::<half::f16>
            } else {
                Self::widen::<half::bf16>
            },
            direct: Some(if is_f16 { Direct::F16 } else { Direct::Bf16 }),
        }
    }

    /// Multiplies a few rows by the weights at the offsets `at`.
    ///
    /// # Safety
    /// As for [`thin::multiply`], and `kind` is this value's own.
    pub(super) unsafe fn multiply_thin(
        &self,
        kind: Direct,
        plan: &ProductPlan,
        origins: Origins<f32>,
        at: Offsets,
        buffer: &mut Vec<f32>,
    ) {
        // SAFETY: the caller gives the same promises, and `kind` is the type of the weights.
        unsafe {
            match kind {
                Direct::I8 => thin::multiply(plan, self.operands::<i8>(origins, at), buffer),
                #[cfg(feature = "half")]
                Direct::F16 => {
                    thin::multiply(plan, self.operands::<half::f16>(origins, at), buffer)
                }
                #[cfg(feature = "half")]
                Direct::Bf16 => {
                    thin::multiply(plan, self.operands::<half::bf16>(origins, at), buffer)
                }
            }
        }
    }

    fn operands<W: Stored>(&self, origins: Origins<f32>, at: Offsets) -> Operands<W> {
        Operands {
            out: origins.out,
            left: origins.left,
            weights: self.values.cast::<W>().wrapping_offset(at[RIGHT]),
            scales: self.scales.wrapping_offset(at[SCALES]),
            adds: false,
        }
    }

    /// Fills `reals` with the real values of a run of weights.
    ///
    /// # Safety
    /// From the offsets `at`, as many turns of `run` as there are `reals` reach only weights, scales
    /// and zero points that can be read.
    pub(super) unsafe fn convert(&self, at: Offsets, run: Step, reals: &mut [f32]) {
        // SAFETY: the caller gives the same promises, and the function is that of the weights' type.
        unsafe { (self.convert)(self, at, run, reals) }
    }

    /// # Safety
    /// As for [`convert`](Self::convert), and the weights are of the type `W`.
    #[cfg(feature = "half")]
    unsafe fn widen<W: Stored>(&self, at: Offsets, run: Step, reals: &mut [f32]) {
        use crate::kernel::vector::floats::with_floats;
        let values = self.values.cast::<W>().wrapping_offset(at[RIGHT]);
        // SAFETY: the caller guarantees a weight for each real.
        with_floats!(|v| unsafe { super::stored::widen(v, values, run.strides[RIGHT], reals) });
    }

    /// # Safety
    /// As for [`convert`](Self::convert), and the weights are of the type `W`.
    unsafe fn dequantize<W: Number>(&self, at: Offsets, run: Step, reals: &mut [f32]) {
        let values = self.values.cast::<W>().wrapping_offset(at[RIGHT]);
        let zero_points = self.zero_points.cast::<W>().wrapping_offset(at[SCALES]);
        let scales = self.scales.wrapping_offset(at[SCALES]);
        vectorized_into(
            reals,
            #[inline(always)]
            |reals| {
                let mut fill = |stride: isize, in_scales: isize| {
                    for (turn, real) in (0..).zip(&mut *reals) {
                        // SAFETY: the caller guarantees all three for each real.
                        *real = unsafe {
                            let steps = difference(
                                *values.offset(turn * stride),
                                *zero_points.offset(turn * in_scales),
                            );
                            steps * *scales.offset(turn * in_scales)
                        };
                    }
                };
                // As constants, the strides let the compiler vectorize the loop.
                match (run.strides[RIGHT], run.strides[SCALES]) {
                    (1, 0) => fill(1, 0),
                    (1, 1) => fill(1, 1),
                    (stride, in_scales) => fill(stride, in_scales),
                }
            },
        );
    }
}

/// `a - b`, which is rounded only once.
#[inline(always)]
fn difference<W: Number>(a: W, b: W) -> f32 {
    match (a.as_integer(), b.as_integer()) {
        (Some(a), Some(b)) if size_of::<W>() > 2 => (a - b) as f32,
        _ => a.cast_to::<f32>() - b.cast_to::<f32>(),
    }
}
