//! Keeps the guide and the README from going stale. Their listings run as doctests.

mod links;
mod listings;
mod page;
mod pictures;
mod svg;
