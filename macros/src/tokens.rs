//! Splits a macro's input into items, and finds punctuation outside of nested expressions.

use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};
use quote::quote;
use syn::{Error, Result};

/// A macro's input.
pub struct MacroInput {
    /// The path of `rankwise_core`.
    pub root: TokenTree,
    /// The user's tokens.
    pub tokens: Vec<TokenTree>,
}

impl MacroInput {
    pub fn new(input: TokenStream) -> Result<Self> {
        let mut tokens = input.into_iter();
        let missing = || Error::new(Span::call_site(), "call this macro through `rankwise`");
        let root = tokens.next().ok_or_else(missing)?;
        Ok(Self {
            root,
            tokens: tokens.collect(),
        })
    }

    /// The path of the module that expansions use.
    pub fn private(&self) -> TokenStream {
        let root = &self.root;
        quote!(#root::__private)
    }

    /// The comma-separated items. None of them is empty.
    pub fn items(&self) -> Result<Vec<Vec<TokenTree>>> {
        split_at_commas(&self.tokens)
    }
}

/// Splits a list, which may end in a comma, into items that are not empty.
pub fn split_at_commas(mut rest: &[TokenTree]) -> Result<Vec<Vec<TokenTree>>> {
    let mut items = Vec::new();
    while !rest.is_empty() {
        let end = find(rest, ",").unwrap_or(rest.len());
        if end == 0 {
            return Err(error(&rest[..1], "expected an item before this comma"));
        }
        items.push(unwrap(&rest[..end]));
        rest = rest.get(end + 1..).unwrap_or_default();
    }
    Ok(items)
}

/// Removes the invisible group that `macro_rules!` puts around an `$e:expr`, if that group is all
/// of `tokens`. If there are other tokens beside it, the group stays, because it acts as
/// parentheses around the expression.
pub fn unwrap(tokens: &[TokenTree]) -> Vec<TokenTree> {
    match group(tokens, Delimiter::None) {
        Some(inner) if !inner.is_empty() => unwrap(&inner),
        _ => tokens.to_vec(),
    }
}

/// The contents, if `tokens` is one group with this delimiter.
pub fn group(tokens: &[TokenTree], delimiter: Delimiter) -> Option<Vec<TokenTree>> {
    match tokens {
        [TokenTree::Group(group)] if group.delimiter() == delimiter => {
            Some(group.stream().into_iter().collect())
        }
        _ => None,
    }
}

/// Whether `tokens` starts with the punctuation `text`, written with no spaces.
pub fn starts_with(tokens: &[TokenTree], text: &str) -> bool {
    text.chars()
        .enumerate()
        .all(|(i, expected)| match tokens.get(i) {
            Some(TokenTree::Punct(punct)) => {
                punct.as_char() == expected
                    && (i + 1 == text.len() || punct.spacing() == Spacing::Joint)
            }
            _ => false,
        })
}

/// Whether `tokens` is the punctuation or the word `text`, and nothing else.
pub fn is(tokens: &[TokenTree], text: &str) -> bool {
    match tokens {
        [TokenTree::Ident(word)] => word == text,
        _ => tokens.len() == text.len() && starts_with(tokens, text),
    }
}

/// The first place of the punctuation `text` that is not part of a path or its generic arguments.
pub fn find(tokens: &[TokenTree], text: &str) -> Option<usize> {
    let (mut at, mut depth) = (0, 0_usize);
    while at < tokens.len() {
        let rest = &tokens[at..];
        if is_path_separator(tokens, at) || (depth > 0 && starts_with(rest, "->")) {
            at += 2;
            continue;
        } else if starts_with(rest, "<") && (depth > 0 || opens_generics(&tokens[..at])) {
            depth += 1;
        } else if starts_with(rest, ">") && depth > 0 {
            depth -= 1;
        } else if depth == 0 && starts_with(rest, text) {
            return Some(at);
        }
        at += 1;
    }
    None
}

/// Whether the tokens at `at` are the `::` of a path: in `a::b` and `f::<T>`, but not in `i::2`,
/// `2::b` or `::step`.
fn is_path_separator(tokens: &[TokenTree], at: usize) -> bool {
    let (before, rest) = tokens.split_at(at);
    if !starts_with(rest, "::") {
        return false;
    }
    let follows_name = match before.last() {
        Some(TokenTree::Ident(_)) => true,
        Some(TokenTree::Punct(punct)) => punct.as_char() == '>',
        // A type that `macro_rules!` passed on, as in `$int::MAX`.
        Some(TokenTree::Group(group)) => {
            group.delimiter() == Delimiter::None
                && matches!(group.stream().into_iter().last(), Some(TokenTree::Ident(_)))
        }
        Some(TokenTree::Literal(_)) | None => false,
    };
    follows_name
        && (matches!(rest.get(2), Some(TokenTree::Ident(_))) || starts_with(&rest[2..], "<"))
}

/// Whether a `<` after these tokens opens generic arguments: it does where no operand precedes it.
fn opens_generics(before: &[TokenTree]) -> bool {
    match before.last() {
        Some(TokenTree::Punct(punct)) => !matches!(punct.as_char(), '<' | '?'),
        Some(_) => false,
        None => true,
    }
}

/// An error that underlines `tokens`.
pub fn error(tokens: &[TokenTree], message: impl std::fmt::Display) -> Error {
    Error::new_spanned(stream(tokens), message)
}

pub fn stream(tokens: &[TokenTree]) -> TokenStream {
    tokens.iter().cloned().collect()
}

/// The tokens much as the user wrote them, for a message.
pub fn text(tokens: &[TokenTree]) -> String {
    let mut text = String::new();
    for token in tokens {
        let next = token.to_string();
        let in_word = |c: char| c.is_alphanumeric() || c == '_';
        if text.ends_with(',') || (text.ends_with(in_word) && next.starts_with(in_word)) {
            text.push(' ');
        }
        text += &next;
    }
    text
}

/// A span for generated code. Errors point at the position of `token`, but lints still treat the
/// code as coming from a macro.
pub fn located_at(token: &TokenTree) -> Span {
    Span::call_site().located_at(token.span())
}

/// Gives generated tokens the position of `span`. They keep their hygiene, so `$crate` still
/// resolves. Do not pass the user's own tokens, which would lose their positions.
pub fn respan(tokens: TokenStream, span: Span) -> TokenStream {
    let respan_one = |mut token: TokenTree| {
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), respan(group.stream(), span)).into();
        }
        token.set_span(token.span().located_at(span));
        token
    };
    tokens.into_iter().map(respan_one).collect()
}
