//! The shader that does every write, and the pipelines, bind groups and buffers that a device keeps
//! to run it.

pub mod bindings;
pub mod plan_buffers;
pub mod programs;
pub mod source;
