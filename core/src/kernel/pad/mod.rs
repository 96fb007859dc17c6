//! Copies a window on a source that is extended past its borders.

mod frame;
pub(super) mod padder;
