//! Overwrites an element or keeps it, in a way that vectorizes well.

use crate::Element;
use bytemuck::Pod;
use core::hint::{black_box, select_unpredictable};
use core::mem::transmute_copy;
use core::ops::BitXor;

/// Gives a function that replaces an element with a new one if a flag is set.
///
/// The compiler would turn the plain form into masked stores for elements of 4 or 8 bytes, and on
/// AMD's processors those take several times as long as a blend and a whole store. So the result
/// is combined with a zero that the compiler cannot see.
#[inline(always)]
pub fn overwriting<T: Element>() -> impl Fn(&mut T, bool, T) + Copy {
    /// # Safety
    /// `zero` is 0, and has the size of a `T`.
    #[inline(always)]
    unsafe fn disguise<T: Element, W: Pod + BitXor<Output = W>>(x: T, zero: W) -> T {
        // SAFETY: an `Element` has no padding, and the caller guarantees that the sizes agree and
        // that the bits do not change.
        unsafe { transmute_copy(&(transmute_copy::<T, W>(&x) ^ zero)) }
    }
    let zero = black_box(0_u64);
    move |old, is_set, new| {
        let chosen = select_unpredictable(is_set, new, *old);
        // SAFETY: `black_box` returns its argument, and each arm passes an integer of the right size.
        *old = unsafe {
            match size_of::<T>() {
                4 => disguise(chosen, zero as u32),
                8 => disguise(chosen, zero),
                _ => chosen,
            }
        };
    }
}
