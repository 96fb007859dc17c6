//! Assembles the WGSL text of each variant of the shader.
//!
//! The tests include this file to translate every variant for Metal and DirectX, so it must import
//! nothing from this crate.

use alloc::{format, string::String};

/// The number of threads in a workgroup. Each computes the offsets of one column and one row, so a
/// tile has at most this many of either.
pub const THREADS: usize = 256;
/// The number of elements in a tile that goes through workgroup memory. These elements and the
/// offsets of the tile's columns and rows together fit in the 16 kB of workgroup memory that every
/// device has.
pub const STAGED_ELEMENTS: usize = 2048;

/// The size of the elements that a shader writes, and whether it converts them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Format {
    /// The size in bytes of an element of the target. It is 4 for an element of 8 bytes, which is
    /// copied as two words.
    pub bytes: usize,
    /// Whether the source has bytes and the target floats. Otherwise they have the same type.
    pub converts: bool,
}

impl Format {
    pub fn source_bytes(self) -> usize {
        if self.converts { 1 } else { self.bytes }
    }

    /// How many elements of the target make a word.
    pub fn per_word(self) -> usize {
        size_of::<u32>() / self.bytes
    }

    /// Whether [`Route::Runs`] has a shader of its own. Reading a whole word helps only if it holds
    /// several elements that are not converted.
    pub fn has_runs(self) -> bool {
        self.per_word() > 1 && !self.converts
    }
}

/// The parameters that are fixed when a shader is compiled. Offsets, extents, strides and pad modes
/// are passed to it at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub rank: usize,
    pub format: Format,
}

impl Variant {
    /// The most loops that a write has. Besides the axes, there may be one each for the two words
    /// of an 8-byte element, the repeats of a long border, and the pieces of a long row.
    pub fn loops(self) -> usize {
        self.rank + 3
    }
}

/// How the elements get from the source to the threads that write them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// Each thread reads the elements of its word one by one.
    Gathered,
    /// The columns are contiguous in the source too, so a thread reads whole words.
    Runs,
    /// The workgroup first copies its tile into workgroup memory, with neighbouring threads reading
    /// neighbouring rows. A transpose uses this route, because its rows are close together in the
    /// source and its columns are not.
    Staged,
}

/// The text of one shader.
pub fn source(variant: Variant, route: Route) -> String {
    let Format { bytes, converts } = variant.format;
    let (loops, source_bytes) = (variant.loops(), variant.format.source_bytes());
    let (runs, staged) = (route == Route::Runs, route == Route::Staged);
    let staged_elements = if staged { STAGED_ELEMENTS } else { 1 };
    let (plan, copy) = (include_str!("plan.wgsl"), include_str!("copy.wgsl"));
    let store = match variant.format.per_word() {
        1 => include_str!("store_word.wgsl"),
        _ => include_str!("store_part.wgsl"),
    };
    format!(
        "const LOOPS = {loops}u;
         const SOURCE_BITS = {source_bytes}u * 8u;
         const TARGET_BITS = {bytes}u * 8u;
         const CONVERTS = {converts};
         const RUNS = {runs};
         const STAGED = {staged};
         const STAGED_ELEMENTS = {staged_elements}u;
         const THREADS = {THREADS}u;
         {plan}{copy}{store}"
    )
}
