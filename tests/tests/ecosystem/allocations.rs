//! Watches the sizes that are asked of the allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local!(static LARGEST: Cell<usize> = const { Cell::new(0) });

struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST.set(LARGEST.get().max(layout.size()));
        // SAFETY: the caller guarantees that the layout's size is not zero.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, ptr: *mut u8, layout: Layout) {
        // SAFETY: the caller guarantees that `ptr` came from `alloc`, so from `System`, with this layout.
        unsafe { System.dealloc(ptr, layout) }
    }
}

fn largest_during<R>(f: impl FnOnce() -> R) -> (R, usize) {
    LARGEST.set(0);
    (f(), LARGEST.get())
}

/// Runs `f`, which must not ask for more than a mebibyte at once.
#[track_caller]
pub fn frugally<R>(f: impl FnOnce() -> R) -> R {
    let (result, largest) = largest_during(f);
    assert!(largest <= 1 << 20, "allocated {largest} bytes");
    result
}

#[test]
fn the_watch_sees_a_large_allocation() {
    assert_eq!(largest_during(|| vec![0_u8; 2 << 20]).1, 2 << 20);
}
