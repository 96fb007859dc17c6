//! The one shader that does every write, and what a device keeps in order to run it.

pub mod bindings;
pub mod plan_buffers;
pub mod programs;
pub mod source;
