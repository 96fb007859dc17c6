//! Reductions, over everything or along one axis.

pub(super) mod fold;
pub(crate) mod folded;
mod methods;
#[allow(unsafe_code)]
pub(crate) mod planned;
mod product;
mod quantile;
mod scan;
pub(super) mod summable;
mod variance;
