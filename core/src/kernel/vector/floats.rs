//! What the kernels of products ask of an instruction set: a multiplication with an addition.

use core::ops::{Add, Mul};

/// Vectors of `T`. A value of the type proves that the processor has its instructions.
///
/// A vector is an array, which the compiler keeps in a register. The operations compile to single
/// instructions only within [`enable`](Self::enable).
pub trait Floats<T: Copy>: Copy {
    type Vector: Copy + Default + AsRef<[T]> + AsMut<[T]>;

    /// The elements in a vector.
    const LEN: usize = size_of::<Self::Vector>() / size_of::<T>();
    /// Whether there are 32 registers for vectors, and not 16.
    const HAS_MANY_REGISTERS: bool;

    /// Runs `f` with this instruction set enabled for all the code that is inlined into it.
    #[inline(always)]
    fn enable<R>(self, f: impl FnOnce() -> R) -> R {
        f()
    }

    /// `a * b + c`.
    fn mul_add(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector;

    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    #[inline(always)]
    fn splat(self, value: T) -> Self::Vector {
        let mut vector = Self::Vector::default();
        vector.as_mut().fill(value);
        vector
    }

    /// # Safety
    /// [`LEN`](Self::LEN) elements can be read at `from`.
    #[inline(always)]
    unsafe fn load(self, from: *const T) -> Self::Vector {
        // SAFETY: the caller guarantees that a vector's worth can be read, and a vector is an array.
        unsafe { from.cast::<Self::Vector>().read() }
    }

    /// # Safety
    /// [`LEN`](Self::LEN) elements can be written at `to`.
    #[inline(always)]
    unsafe fn store(self, to: *mut T, vector: Self::Vector) {
        // SAFETY: the caller guarantees that a vector's worth can be written, and a vector is an
        // array.
        unsafe { to.cast::<Self::Vector>().write(vector) }
    }
}

/// Vectors of `f32`, which can also be loaded from `f16`.
pub trait Singles: Floats<f32> {
    /// Loads the bits of `f16` values, and converts them exactly.
    ///
    /// # Safety
    /// [`LEN`](Floats::LEN) elements can be read at `from`.
    #[cfg(feature = "half")]
    #[inline(always)]
    unsafe fn load_f16(self, from: *const u16) -> Self::Vector {
        /// The difference between the biases of the two exponents, as a factor.
        const REBIAS: f32 = f32::from_bits((127 + 112) << 23);
        let mut vector = Self::Vector::default();
        for (lane, place) in vector.as_mut().iter_mut().enumerate() {
            // SAFETY: the caller guarantees that there is an element for each lane.
            let bits = u32::from(unsafe { *from.add(lane) });
            let size = f32::from_bits((bits & 0x7fff) << 13) * REBIAS;
            // No finite `f16` is this large, so the exponent was that of infinity and NaN.
            let not_finite = if size >= 65536.0 { 0xff << 23 } else { 0 };
            *place = f32::from_bits(size.to_bits() | not_finite | (bits & 0x8000) << 16);
        }
        vector
    }
}

/// Plain Rust on four numbers of any type, which the compiler vectorizes for the build's target.
#[derive(Clone, Copy, Debug)]
pub struct Plain;

impl<T: Copy + Default + Add<Output = T> + Mul<Output = T>> Floats<T> for Plain {
    type Vector = [T; 4];

    const HAS_MANY_REGISTERS: bool = false;

    #[inline(always)]
    fn mul_add(self, a: [T; 4], b: [T; 4], c: [T; 4]) -> [T; 4] {
        [
            a[0] * b[0] + c[0],
            a[1] * b[1] + c[1],
            a[2] * b[2] + c[2],
            a[3] * b[3] + c[3],
        ]
    }

    #[inline(always)]
    fn add(self, a: [T; 4], b: [T; 4]) -> [T; 4] {
        [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]]
    }
}

impl Singles for Plain {}

/// Stands in for the sets that a target lacks.
#[allow(dead_code, reason = "a target takes only the stand-ins that it needs")]
pub mod unfused {
    pub fn widest() -> Option<super::Plain> {
        None
    }

    pub fn usual() -> Option<super::Plain> {
        None
    }
}

/// Evaluates `$body` with `$v` as the best [`Floats`] for `f32` and `f64` that this thread may use.
macro_rules! with_floats {
    (|$v:ident| $body:expr) => {
        if let Some($v) = $crate::kernel::vector::fused::widest() {
            $body
        } else if let Some($v) = $crate::kernel::vector::fused::usual() {
            $body
        } else {
            let $v = $crate::kernel::vector::floats::Plain;
            $body
        }
    };
}
pub(crate) use with_floats;
