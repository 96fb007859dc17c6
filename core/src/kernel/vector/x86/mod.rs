//! The instruction sets of x86, which are detected at run time because most programs are built for
//! the oldest processors of their target.

mod arch;
mod avx2;
mod avx512;
#[cfg(feature = "matmul")]
pub mod fused;
mod ssse3;

pub type Narrow = ssse3::Ssse3<false>;
pub type Wide = avx2::Avx2;
pub type Masking = avx512::Avx512;

/// Makes the streaming stores so far visible before any later store.
#[inline]
pub fn fence() {
    // SAFETY: this module is built only for targets that have SSE2.
    unsafe { arch::_mm_sfence() }
}

/// Starts to fetch the line at `address`, which may be any address, into the first-level cache.
#[inline(always)]
pub fn prefetch(address: *const u8) {
    // SAFETY: this module is built only for targets that have SSE2, and a prefetch never faults.
    unsafe { arch::_mm_prefetch::<{ arch::_MM_HINT_T0 }>(address.cast()) }
}

/// Like [`prefetch`], but into the second-level cache.
#[inline(always)]
pub fn prefetch_far(address: *const u8) {
    // SAFETY: this module is built only for targets that have SSE2, and a prefetch never faults.
    unsafe { arch::_mm_prefetch::<{ arch::_MM_HINT_T1 }>(address.cast()) }
}
