//! Whether gemm can run here. Where it cannot, it panics or aborts.

use crate::plan::product::Matrices;
use alloc::vec::Vec;

/// Whether gemm works on this processor. Without `std` it detects nothing, and always does.
pub fn suits_processor() -> bool {
    #[cfg(feature = "std")]
    {
        static SUITS: std::sync::LazyLock<bool> =
            std::sync::LazyLock::new(|| !has_fma_without_avx2() && !has_fourth_cache_level());
        *SUITS
    }
    #[cfg(not(feature = "std"))]
    true
}

/// gemm picks its kernels by FMA or AVX-512 alone, and they then insist on all of x86-64-v3.
#[cfg(feature = "std")]
fn has_fma_without_avx2() -> bool {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        use gemm_common::simd::V3;
        use std::arch::is_x86_feature_detected as has;
        (has!("fma") || has!("avx512f")) && V3::try_new().is_none()
    }
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    false
}

/// On Linux, gemm reads each cache's level from these files, and indexes a table of three with it.
#[cfg(feature = "std")]
fn has_fourth_cache_level() -> bool {
    use std::{fs, path::PathBuf};

    let entries = |folder: PathBuf| {
        let entries = fs::read_dir(folder).into_iter().flatten();
        entries.map_while(Result::ok).map(|entry| entry.path())
    };
    cfg!(all(target_os = "linux", not(miri)))
        && entries("/sys/devices/system/cpu".into())
            .flat_map(|processor| entries(processor.join("cache")))
            .filter_map(|cache| fs::read_to_string(cache.join("level")).ok())
            .any(|level| level.trim().parse().is_ok_and(|level: usize| level > 3))
}

/// Whether there is memory for the buffers into which gemm packs operands whose elements have this
/// `size`. It aborts if there is not, so we ask for at least as much first, and give it back.
pub fn has_room_to_pack(matrices: Matrices, size: usize) -> bool {
    /// gemm packs no more than this many rows, and this many terms of each sum, at a time.
    const BLOCK: usize = 1024;
    /// Asking for less would take a noticeable part of a small product's time.
    const LARGE: usize = 1 << 20;
    let (rows, columns) = (matrices.rows.extent, matrices.columns.extent);
    let lanes = rows.min(BLOCK).saturating_add(columns);
    let bytes = lanes.saturating_mul(matrices.inner.extent.min(BLOCK) * size);
    if rows == 1 || columns == 1 || bytes < LARGE {
        return true;
    }
    let [_, second, third] = gemm_common::cache::CACHE_INFO.map(|cache| cache.cache_bytes);
    let bytes = bytes.min(third + BLOCK * BLOCK * size) + second;
    let mut room = Vec::<u8>::new();
    let has_room = room.try_reserve_exact(bytes).is_ok();
    // The optimizer would otherwise remove an allocation that nothing uses.
    core::hint::black_box(room);
    has_room
}
