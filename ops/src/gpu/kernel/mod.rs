//! Runs one write on a device. Every copy, pad, fill and conversion is such a write.
//!
//! The module `reading` describes the source of a write, and `blocks` turns the write's axes into
//! loops. `tiles` lays those loops out as a grid of workgroups, and `write` queues the dispatches.

mod blocks;
mod conversion;
mod reading;
mod tiles;
mod write;

pub(super) use conversion::{Conversion, Table};
pub(super) use reading::Reading;
pub(super) use write::write;
