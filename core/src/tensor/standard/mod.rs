//! What any Rust collection has: constructors, conversions, iterators, comparison and printing.

mod cells;
mod construct;
mod display;
pub(super) mod indices;
pub(super) mod iter;
mod nested;
mod std_traits;
