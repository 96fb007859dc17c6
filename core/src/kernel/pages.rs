//! Advice to the operating system about fresh allocations.

/// Asks for huge pages behind a large allocation that is about to be filled: faulting in small
/// pages takes several times as long as the copy itself.
///
/// # Safety
///
/// The caller owns the `bytes` bytes at `ptr`.
#[inline]
pub(crate) unsafe fn advise_fresh(ptr: *mut u8, bytes: usize) {
    #[cfg(all(target_os = "linux", feature = "std", not(miri)))]
    {
        use core::ffi::{c_int, c_void};

        unsafe extern "C" {
            fn madvise(address: *mut c_void, length: usize, advice: c_int) -> c_int;
        }
        const MADV_HUGEPAGE: c_int = 14;
        /// Also a multiple of every base page size, to which `madvise` wants its range aligned.
        const HUGE_PAGE: usize = 2 << 20;

        if bytes >= 2 * HUGE_PAGE {
            let skipped = ptr.addr().wrapping_neg() % HUGE_PAGE;
            let length = (bytes - skipped) / HUGE_PAGE * HUGE_PAGE;
            // SAFETY: the range is inside the caller's allocation, and this advice changes no
            // contents. A kernel without huge pages returns an error, which costs only speed.
            unsafe { madvise(ptr.add(skipped).cast(), length, MADV_HUGEPAGE) };
        }
    }
    #[cfg(not(all(target_os = "linux", feature = "std", not(miri))))]
    let _ = (ptr, bytes);
}
