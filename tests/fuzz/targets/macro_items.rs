//! Any tokens expand or give a compile error in `t!`, `pad!`, `size!`, `axes!`, `shape!` and
//! `windows!`.
//!
//! `$(..)` stands for the invisible group in which `macro_rules!` passes an expression on.
#![no_main]
#![allow(dead_code, reason = "the modules also serve other macros")]

#[path = "../../../macros/src/axes.rs"]
mod axes;
#[path = "../../../macros/src/chain.rs"]
mod chain;
#[path = "../../../macros/src/formula.rs"]
mod formula;
#[path = "../../../macros/src/number.rs"]
mod number;
#[path = "../../../macros/src/pad.rs"]
mod pad;
#[path = "../../../macros/src/rule.rs"]
mod rule;
#[path = "../../../macros/src/shape.rs"]
mod shape;
#[path = "../../../macros/src/size.rs"]
mod size;
#[path = "../../../macros/src/slice/mod.rs"]
mod slice;
#[path = "../../../macros/src/table.rs"]
mod table;
#[path = "../../../macros/src/tokens.rs"]
mod tokens;
#[path = "../../../macros/src/windows.rs"]
mod windows;

use libfuzzer_sys::Corpus;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

/// proc-macro2 prints and compares groups by recursion, so deep nesting overflows its stack.
const MOST_GROUPS: usize = 64;

libfuzzer_sys::fuzz_target!(|text: &str| -> Corpus {
    if text.matches(['(', '[', '{']).count() > MOST_GROUPS {
        return Corpus::Reject;
    }
    let Ok(items) = text.parse().map(with_invisible_groups) else {
        return Corpus::Reject;
    };
    for expand in [
        slice::expand,
        pad::expand,
        size::expand,
        axes::expand,
        shape::expand,
        windows::expand,
    ] {
        let expansion = tokens::MacroInput::new(quote!(rankwise #items)).and_then(expand);
        assert!(
            !expansion
                .unwrap_or_else(syn::Error::into_compile_error)
                .is_empty()
        );
    }
    Corpus::Keep
});

fn with_invisible_groups(tokens: TokenStream) -> TokenStream {
    let mut out = Vec::new();
    for mut token in tokens {
        if let TokenTree::Group(group) = &token {
            let dollar =
                out.pop_if(|last| matches!(last, TokenTree::Punct(p) if p.as_char() == '$'));
            let delimiter = dollar.map_or(group.delimiter(), |_| Delimiter::None);
            token = Group::new(delimiter, with_invisible_groups(group.stream())).into();
        }
        out.push(token);
    }
    out.into_iter().collect()
}
