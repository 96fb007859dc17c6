//! `t![..]`.

mod expand;
mod parse;
mod ranges;

use crate::{cursor, tokens::Input};
use proc_macro2::TokenStream;

pub fn expand(input: Input) -> syn::Result<TokenStream> {
    cursor::expand(&input, "start_slice", |tokens, rules| {
        expand::step(&parse::item(tokens)?, tokens, rules)
    })
}
