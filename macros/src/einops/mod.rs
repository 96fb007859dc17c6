//! `rearrange!`, `repeat!`, `reduce!` and `einsum!`.

mod arguments;
mod einsum;
mod equation;
mod expand;
mod pattern;

use crate::tokens::MacroInput;
use proc_macro2::TokenStream;
use syn::Result;

pub use einsum::einsum;
pub use pattern::Operation;

pub fn expand(input: &MacroInput, operation: Operation) -> Result<TokenStream> {
    let call = arguments::parse(input, operation)?;
    Ok(expand::expand(input, &call))
}
