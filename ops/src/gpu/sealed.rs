//! The supertrait that keeps other crates from implementing the public traits of this module.

pub trait Sealed {}
