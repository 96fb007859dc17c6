//! What the hardware allows a copy: the plain copies, of which [the limit](crate::one_pass) takes the
//! fastest.
//!
//! No one copy is the fastest at every size, and a slow limit would flatter every library.

/// Fills the destination from the source, which is [`SLACK`] bytes longer.
pub type PlainCopy = fn(&[u8], &mut [u8]);

/// A page: the room that a copy needs to choose where in the source it starts.
pub const SLACK: usize = 4096;

/// The C library's copy and, with AVX2, a loop of ordinary and one of streaming stores.
pub fn plain_copies() -> Vec<PlainCopy> {
    let library: PlainCopy = |src, dst| dst.copy_from_slice(apart(src, dst));
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2.
        let cached: PlainCopy = |src, dst| unsafe { vectors::<false>(apart(src, dst), dst) };
        // SAFETY: the processor has AVX2.
        let streamed: PlainCopy = |src, dst| unsafe { vectors::<true>(apart(src, dst), dst) };
        return vec![library, cached, streamed];
    }
    vec![library]
}

/// The part of `src` that is half a page out of step with `dst`. Loads stall behind recent stores
/// to the same place in another page.
fn apart<'a>(src: &'a [u8], dst: &[u8]) -> &'a [u8] {
    let skipped = (dst.as_ptr().addr() + SLACK / 2).wrapping_sub(src.as_ptr().addr()) % SLACK;
    &src[skipped..][..dst.len()]
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn vectors<const STREAM: bool>(src: &[u8], dst: &mut [u8]) {
    use std::arch::x86_64::*;

    let (head, body, tail) = bytemuck::pod_align_to_mut::<u8, __m256i>(dst);
    head.copy_from_slice(&src[..head.len()]);
    tail.copy_from_slice(&src[src.len() - tail.len()..]);
    for (to, from) in body.iter_mut().zip(src[head.len()..].chunks_exact(32)) {
        let vector = bytemuck::pod_read_unaligned(from);
        // SAFETY: `to` is a reference, and the fence follows. A volatile store keeps the compiler
        // from turning the loop into the library's copy.
        unsafe {
            if STREAM {
                _mm256_stream_si256(to, vector);
            } else {
                std::ptr::write_volatile(to, vector);
            }
        }
    }
    if STREAM {
        _mm_sfence();
    }
}
