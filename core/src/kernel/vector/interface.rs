//! What a kernel may ask of an instruction set.

use super::ones::WORD_SHUFFLES;

/// The bytes in a lane. A vector has one lane or two, and shuffles stay within each.
pub const LANE: usize = 16;

/// The index that makes a shuffle give zero, on every instruction set.
pub const CLEARED: u8 = 0x80;

/// An instruction set. A value of the type proves that the processor has it.
///
/// The operations compile to single instructions only within [`enable`](Self::enable), so kernels
/// mark what they call from there `#[inline(always)]`. No address needs to be aligned unless its
/// method says so.
pub trait Vectors: Copy {
    type Vector: Copy;
    /// The same instructions on vectors of one lane.
    type OneLane: Vectors;

    const NAME: &'static str;
    const LANES: usize;
    const BYTES: usize = Self::LANES * LANE;
    /// Whether [`pick`](Self::pick) may load bytes that the program has no right to read.
    const SKIPS_GAPS: bool = true;
    /// Whether [`stream`](Self::stream) bypasses the cache.
    const STREAMS: bool = false;

    /// The set, if this processor has it.
    fn detect() -> Option<Self>;

    fn one_lane(self) -> Self::OneLane;

    /// Runs `f` with this instruction set enabled for all the code that is inlined into it.
    ///
    /// `argument` is passed as a parameter and not captured. If it is a mutable reference, the
    /// compiler then knows that nothing else aliases it.
    fn enable_with<A, R>(self, argument: A, f: impl FnOnce(A) -> R) -> R;

    /// Like [`enable_with`](Self::enable_with), but with no argument.
    #[inline(always)]
    fn enable<R>(self, f: impl FnOnce() -> R) -> R {
        self.enable_with(
            (),
            #[inline(always)]
            |()| f(),
        )
    }

    /// A vector with `bytes` in each lane.
    fn splat(self, bytes: [u8; LANE]) -> Self::Vector;

    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// In each lane, the bytes at `indices`, each of which is below 16 or is [`CLEARED`].
    fn shuffle(self, bytes: Self::Vector, indices: Self::Vector) -> Self::Vector;

    /// Interleaves the elements of `a` and `b` within each lane. The first result alternates the
    /// elements of their low halves, and the second those of their high halves. An element has
    /// `width` bytes, which is 1, 2, 4 or 8.
    fn interleave(self, width: usize, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];

    /// Moves the 4-byte words whose bit is set in `keep` to the front of the vector.
    #[inline(always)]
    fn pack_words(self, words: Self::Vector, keep: u8) -> Self::Vector {
        const { assert!(Self::LANES == 1, "words must cross lanes") };
        self.shuffle(words, self.splat(WORD_SHUFFLES[usize::from(keep & 15)]))
    }

    /// # Safety
    /// A vector's worth of initialized bytes can be read at `src`.
    #[inline(always)]
    unsafe fn load(self, src: *const u8) -> Self::Vector {
        // SAFETY: the caller guarantees that a vector's worth of initialized bytes can be read at
        // `src`.
        unsafe { src.cast::<Self::Vector>().read_unaligned() }
    }

    /// # Safety
    /// A vector's worth of bytes can be written at `dst`.
    #[inline(always)]
    unsafe fn store(self, dst: *mut u8, bytes: Self::Vector) {
        // SAFETY: the caller guarantees that a vector's worth of bytes can be written at `dst`.
        unsafe { dst.cast::<Self::Vector>().write_unaligned(bytes) }
    }

    /// Loads the first lane from `low`, and the second from `high` if there is one.
    ///
    /// # Safety
    /// 16 initialized bytes can be read at each address that is used.
    #[inline(always)]
    unsafe fn load_lanes(self, low: *const u8, _high: *const u8) -> Self::Vector {
        const { assert!(Self::LANES == 1) };
        // SAFETY: the caller guarantees that 16 bytes can be read at `low`, and a vector is one
        // lane.
        unsafe { self.load(low) }
    }

    /// Stores the first lane at `low`, and then the second at `high` if there is one.
    ///
    /// # Safety
    /// 16 bytes can be written at each address that is used.
    #[inline(always)]
    unsafe fn store_lanes(self, low: *mut u8, _high: *mut u8, bytes: Self::Vector) {
        const { assert!(Self::LANES == 1) };
        // SAFETY: the caller guarantees that 16 bytes can be written at `low`, and a vector is one
        // lane.
        unsafe { self.store(low, bytes) }
    }

    /// Loads each lane from `base` plus its offset, and shuffles it by `indices`.
    ///
    /// The bytes that `indices` do not name may be the gaps between a view's elements. A gap may be
    /// uninitialized, or another thread may be writing it, so loading it in Rust would be undefined
    /// behaviour. The load and the shuffle are therefore one piece of assembly, whose only visible
    /// effect is that of reading the named bytes.
    ///
    /// # Safety
    /// The 16 bytes of each lane lie within one allocation, and the named ones can be read. Without
    /// [`SKIPS_GAPS`](Self::SKIPS_GAPS), all of them can be read.
    unsafe fn pick(
        self,
        base: *const u8,
        offsets: [isize; 2],
        indices: Self::Vector,
    ) -> Self::Vector;

    /// Like [`store`](Self::store), but past the cache if the set [can](Self::STREAMS).
    ///
    /// # Safety
    /// As for `store`. `dst` is aligned to a vector, and [`fence`](super::fence) is called before
    /// those bytes are used.
    #[inline(always)]
    unsafe fn stream(self, dst: *mut u8, bytes: Self::Vector) {
        // SAFETY: the caller guarantees that a vector's worth of bytes can be written at `dst`.
        unsafe { self.store(dst, bytes) }
    }
}

/// An instruction set that can store some bytes of a lane without touching the others. A value of
/// the type proves that the processor has it.
pub trait MaskedStores: Copy {
    type OneLane: Vectors;

    const NAME: &'static str;

    /// The set, if this processor has it.
    fn detect() -> Option<Self>;

    fn one_lane(self) -> Self::OneLane;

    /// Whether the set can move a whole cache line with one instruction, and that is faster on this
    /// processor.
    fn moves_lines(self) -> bool;

    /// Runs `f`, with whatever is inlined into it compiled for this set.
    fn enable<R>(self, f: impl FnOnce() -> R) -> R;

    /// Stores the bytes whose bit is set in `mask`.
    ///
    /// # Safety
    /// Those bytes can be written at `dst`.
    unsafe fn store_some(self, dst: *mut u8, mask: u16, bytes: <Self::OneLane as Vectors>::Vector);
}
