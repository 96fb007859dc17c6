//! Reductions, over everything or along one axis.

mod fold;
mod folded;
mod methods;
#[allow(unsafe_code)]
pub(crate) mod planned;
mod variance;
