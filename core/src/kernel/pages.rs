//! Advice to the operating system about fresh allocations.

use core::mem::MaybeUninit;

/// Asks Linux to back a large, new allocation with huge pages. With small pages, the page faults
/// take several times as long as the copy that fills them.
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
        /// The size of a huge page. `madvise` needs a range that is aligned to the normal page
        /// size, and this is a multiple of every such size.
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
