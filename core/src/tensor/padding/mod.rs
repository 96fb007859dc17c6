//! Copies that reach past the border of their source, and what fills that border.

mod blocks;
pub(super) mod border;
pub(super) mod computed;
mod fits;
mod frame;
mod methods;
pub(super) mod pad_to;
mod rules;
mod statistic;
#[allow(unsafe_code)]
pub(crate) mod window;
