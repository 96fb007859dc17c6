//! Sums of products: `matmul`, and the steps of `einsum!`.

#[allow(unsafe_code)]
pub(crate) mod contract;
#[allow(unsafe_code)]
mod matmul;
#[allow(unsafe_code)]
pub(crate) mod weights;
