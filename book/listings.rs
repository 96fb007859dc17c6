//! Runs each listing of the book and the README as a test.

#[cfg(doctest)]
#[doc = include_str!("src/files.md")]
mod files {}
