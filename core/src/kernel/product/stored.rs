//! The types that weights are stored in, and how a vector of each becomes `f32`.

use crate::Scalar;
use crate::kernel::vector::floats::Singles;

/// A type that converts to `f32` exactly.
pub trait Stored: Scalar {
    /// # Safety
    /// A vector's worth of elements can be read at `from`.
    #[inline(always)]
    unsafe fn load<V: Singles>(_: V, from: *const Self) -> V::Vector {
        // SAFETY: the caller guarantees that there is an element for each lane.
        unsafe { by_lanes::<V, Self>(from, Self::cast_to) }
    }
}

/// The compiler turns this into one or two instructions.
///
/// # Safety
/// As for [`Stored::load`].
#[inline(always)]
unsafe fn by_lanes<V: Singles, W: Copy>(from: *const W, convert: fn(W) -> f32) -> V::Vector {
    let mut vector = V::Vector::default();
    for (lane, place) in vector.as_mut().iter_mut().enumerate() {
        // SAFETY: the caller guarantees that there is an element for each lane.
        *place = convert(unsafe { *from.add(lane) });
    }
    vector
}

impl Stored for i8 {}

impl Stored for f32 {
    #[inline(always)]
    unsafe fn load<V: Singles>(v: V, from: *const Self) -> V::Vector {
        // SAFETY: the caller guarantees that a vector's worth can be read.
        unsafe { v.load(from) }
    }
}

#[cfg(feature = "half")]
impl Stored for half::f16 {
    #[inline(always)]
    unsafe fn load<V: Singles>(v: V, from: *const Self) -> V::Vector {
        // SAFETY: the caller guarantees that a vector's worth can be read.
        unsafe { v.load_f16(from.cast()) }
    }
}

#[cfg(feature = "half")]
impl Stored for half::bf16 {
    #[inline(always)]
    unsafe fn load<V: Singles>(_: V, from: *const Self) -> V::Vector {
        // half's own conversion also tests for NaN, which a multiplication does not need.
        let widen = |bits: u16| f32::from_bits(u32::from(bits) << 16);
        // SAFETY: the caller guarantees that there is an element for each lane.
        unsafe { by_lanes::<V, u16>(from.cast(), widen) }
    }
}

/// Fills `reals` from weights that are `stride` apart.
///
/// # Safety
/// From `from`, a weight can be read for each real.
#[cfg(feature = "half")]
pub unsafe fn widen<V: Singles, W: Stored>(v: V, from: *const W, stride: isize, reals: &mut [f32]) {
    v.enable(
        #[inline(always)]
        || {
            let whole = if stride == 1 {
                reals.len() - reals.len() % V::LEN
            } else {
                0
            };
            for first in (0..whole).step_by(V::LEN) {
                // SAFETY: these are contiguous weights, and as many of the reals.
                unsafe { v.store(reals.as_mut_ptr().add(first), W::load(v, from.add(first))) };
            }
            for (turn, real) in (whole.cast_signed()..).zip(&mut reals[whole..]) {
                // SAFETY: the caller guarantees a weight for each real.
                *real = unsafe { *from.offset(turn * stride) }.cast_to();
            }
        },
    );
}
