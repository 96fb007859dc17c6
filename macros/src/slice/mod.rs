//! `t![..]`.

mod expand;
mod parse;
mod ranges;

use crate::{chain, tokens::MacroInput};
use proc_macro2::TokenStream;

pub fn expand(input: MacroInput) -> syn::Result<TokenStream> {
    chain::expand(&input, ("build_slice", "Item"), |tokens, rules| {
        expand::step(&parse::item(tokens)?, tokens, rules)
    })
}
