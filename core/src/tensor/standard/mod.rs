//! What any Rust collection has: constructors, conversions, iterators, comparison and printing.

mod causal;
mod cells;
#[cfg(feature = "complex")]
mod complex_cells;
mod construct;
mod display;
pub(crate) mod extract;
pub(super) mod indices;
#[allow(unsafe_code)]
pub(super) mod iter;
mod nested;
mod std_traits;
