//! What the macros expand to, and the public macros themselves.
//!
//! Each public macro is a `macro_rules!` wrapper that hands `$crate` to a procedural one, so that
//! it works whatever the dependency is called.

pub mod build;
pub mod cursor;
pub mod einops;
pub mod items;
mod macros;
pub mod named_shape;
pub mod order;
pub mod windows;
mod with_rank;
