//! Orders scalars as unsigned integers, which the standard library compares without a branch.
//!
//! A number's *key* is an integer that orders as it does, with every NaN last.

use crate::Scalar;
use crate::element::Kind;
use crate::kernel::vectorized;
use bytemuck::Pod;
use num_traits::PrimInt;

/// A key of 64 bits for any type. Both zeros have the same one.
#[inline(always)]
pub fn wide_key<T: Scalar>(x: T) -> u64 {
    const SIGN: u64 = 1 << 63;
    match T::KIND {
        // Adding 0 turns -0 into 0.
        Kind::Float => encode::<f64, u64>((x.cast_to::<f64>() + 0.0).to_bits()),
        Kind::Signed => x.cast_to::<u64>() ^ SIGN,
        Kind::Unsigned | Kind::Bool => x.cast_to(),
    }
}

/// Calls a function of `T` and of the unsigned integer of its size. Only that one is compiled.
macro_rules! with_key_type {
    ($function:ident::<$T:ty>($($argument:expr),*)) => {
        if const { size_of::<$T>() == 1 } {
            $function::<$T, u8>($($argument),*)
        } else if const { size_of::<$T>() == 2 } {
            $function::<$T, u16>($($argument),*)
        } else if const { size_of::<$T>() == 4 } {
            $function::<$T, u32>($($argument),*)
        } else {
            $function::<$T, u64>($($argument),*)
        }
    };
}

/// Sorts each row of `width` elements. -0 comes before 0, and all NaNs become the same one.
pub fn sort_rows<T: Scalar>(rows: &mut [T], width: usize) {
    fn sort<T: Scalar, K: PrimInt + Pod>(rows: &mut [T], width: usize) {
        // SAFETY: the keys are only moved, and those of `bool`s are the `bool`s themselves.
        let keys = unsafe { into_keys::<T, K>(rows) };
        keys.chunks_mut(width).for_each(<[K]>::sort_unstable);
        change_each(keys, decode::<T, K>);
    }
    with_key_type!(sort::<T>(rows, width));
}

/// Gives `take` two elements of each row of `width` elements: the one that sorting would put at
/// `position`, and the one at `position + 1` if `and_next`, or else the first again. For a row with
/// a NaN it gives NaN. `rows` is left with meaningless values.
pub fn select_in_rows<T: Scalar>(
    rows: &mut [T],
    width: usize,
    (position, and_next): (usize, bool),
    take: impl FnMut([T; 2]),
) {
    fn select<T: Scalar, K: PrimInt + Pod>(
        rows: &mut [T],
        width: usize,
        (position, and_next): (usize, bool),
        mut take: impl FnMut([T; 2]),
    ) {
        // SAFETY: the keys are only moved, and those of `bool`s are the `bool`s themselves.
        for row in unsafe { into_keys::<T, K>(rows) }.chunks_mut(width) {
            let (_, &mut found, above) = row.select_nth_unstable(position);
            let (next, last) = vectorized(
                #[inline(always)]
                || {
                    above
                        .iter()
                        .fold((K::max_value(), found), |(low, high), &key| {
                            (low.min(key), high.max(key))
                        })
                },
            );
            let keys = match T::KIND == Kind::Float && last == K::max_value() {
                true => [last; 2],
                false => [found, if and_next { next } else { found }],
            };
            take(keys.map(|key| from_bits(decode::<T, K>(key))));
        }
    }
    with_key_type!(select::<T>(rows, width, (position, and_next), take));
}

/// Replaces each element with its key.
///
/// # Safety
/// If `T` is `bool`, the caller must leave only 0s and 1s in the slice.
unsafe fn into_keys<T: Scalar, K: PrimInt + Pod>(xs: &mut [T]) -> &mut [K] {
    assert!(size_of::<K>() == size_of::<T>() && align_of::<K>() <= align_of::<T>());
    // SAFETY: the layouts agree, and a `Scalar` has no padding. Any bits are a valid `Scalar`, except
    // for `bool`, which `encode` leaves as it is and the caller vouches for.
    let keys = unsafe { core::slice::from_raw_parts_mut(xs.as_mut_ptr().cast(), xs.len()) };
    change_each(keys, encode::<T, K>);
    keys
}

#[inline(always)]
fn change_each<K: Copy>(keys: &mut [K], f: impl Fn(K) -> K) {
    vectorized(
        #[inline(always)]
        || keys.iter_mut().for_each(|key| *key = f(*key)),
    );
}

#[inline(always)]
fn from_bits<T: Scalar, K: Pod>(bits: K) -> T {
    T::in_bytes(bytemuck::bytes_of(&bits)).expect("these were the bits of a `T`")[0]
}

#[inline(always)]
fn sign_bit<K: PrimInt>() -> K {
    !(K::max_value() >> 1)
}

/// The key of the `T` that has these bits.
#[inline(always)]
fn encode<T: Scalar, K: PrimInt + Pod>(bits: K) -> K {
    let sign = sign_bit::<K>();
    match T::KIND {
        Kind::Bool | Kind::Unsigned => bits,
        Kind::Signed => bits ^ sign,
        Kind::Float => {
            let infinity: K =
                bytemuck::pod_read_unaligned(bytemuck::bytes_of(&f32::INFINITY.cast_to::<T>()));
            // The bits of a negative float grow as it falls, so they are inverted.
            let key = if bits & sign == sign {
                !bits
            } else {
                bits | sign
            };
            if bits & !sign > infinity {
                K::max_value()
            } else {
                key
            }
        }
    }
}

/// The bits of the `T` that has this key.
#[inline(always)]
fn decode<T: Scalar, K: PrimInt>(key: K) -> K {
    let sign = sign_bit::<K>();
    match T::KIND {
        Kind::Bool | Kind::Unsigned => key,
        Kind::Float if key & sign != sign => !key,
        Kind::Float | Kind::Signed => key ^ sign,
    }
}
