//! Chooses the instructions that the kernels use.

/// A set of instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Path {
    /// Whatever the compiler makes of plain Rust for the build's target.
    Portable,
    /// Only [`Path::current`] makes this, so it proves that the processor has AVX2.
    Avx2,
}

#[cfg(feature = "std")]
std::thread_local! {
    static FORCE_PORTABLE: core::cell::Cell<bool> = const { core::cell::Cell::new(false) };
}

impl Path {
    /// The best path that this thread may take.
    #[inline]
    pub(crate) fn current() -> Self {
        #[cfg(all(target_arch = "x86_64", feature = "std"))]
        let avx2 = std::is_x86_feature_detected!("avx2") && !FORCE_PORTABLE.get();
        #[cfg(not(all(target_arch = "x86_64", feature = "std")))]
        let avx2 = cfg!(all(target_arch = "x86_64", target_feature = "avx2"));
        // Miri cannot run inline assembly.
        if avx2 && !cfg!(miri) {
            Self::Avx2
        } else {
            Self::Portable
        }
    }
}

/// Whether the processor counts bits in one instruction, which AVX2 does not promise.
#[cfg(target_arch = "x86_64")]
pub(super) fn has_popcnt() -> bool {
    #[cfg(feature = "std")]
    return std::is_x86_feature_detected!("popcnt");
    #[cfg(not(feature = "std"))]
    return cfg!(target_feature = "popcnt");
}

/// Runs `f` with the portable kernels forced on this thread, for tests and benchmarks.
#[cfg(feature = "std")]
pub fn with_portable_kernels<R>(f: impl FnOnce() -> R) -> R {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            FORCE_PORTABLE.set(self.0);
        }
    }
    let _restore = Restore(FORCE_PORTABLE.replace(true));
    f()
}

/// Runs `f`, compiled once more for AVX2 where the processor has it.
///
/// Only what is inlined into `f` gains, so mark the closure `#[inline(always)]`.
#[inline(always)]
pub(crate) fn vectorized<R>(f: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if Path::current() == Path::Avx2 {
        #[target_feature(enable = "avx2")]
        fn with_avx2<R>(f: impl FnOnce() -> R) -> R {
            f()
        }
        // SAFETY: the path proves that the processor has AVX2.
        return unsafe { with_avx2(f) };
    }
    f()
}
