//! Runs each listing of the book and the README as a test.

#[cfg(doctest)]
#[doc = include_str!("src/files.md")]
mod files {}

#[cfg(doctest)]
#[doc = include_str!("src/frameworks.md")]
mod frameworks {}

#[cfg(doctest)]
#[doc = include_str!("src/indexing.md")]
mod indexing {}
