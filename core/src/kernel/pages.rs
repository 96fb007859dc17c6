//! Advice to the operating system about fresh allocations.

use core::mem::MaybeUninit;

/// Asks for huge pages behind a large allocation that is about to be filled: faulting in small
/// pages takes several times as long as the copy itself.
#[inline]
pub(crate) fn advise_fresh<T>(room: &mut [MaybeUninit<T>]) {
    let (ptr, bytes) = (room.as_mut_ptr().cast::<u8>(), size_of_val(room));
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
            // SAFETY: the range is inside `room`, and this advice changes no contents.
            // A kernel without huge pages returns an error, which costs only speed.
            unsafe { madvise(ptr.add(skipped).cast(), length, MADV_HUGEPAGE) };
        }
    }
    #[cfg(not(all(target_os = "linux", feature = "std", not(miri))))]
    let _ = (ptr, bytes);
}
