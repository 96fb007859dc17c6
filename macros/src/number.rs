//! An index, a bound, a step or a width, and whether the compiler knows it.

use crate::tokens::{error, find, group, located_at, respan, starts_with, stream, text, unwrap};
use proc_macro2::{Delimiter, Group, Literal, TokenStream, TokenTree};
use quote::quote_spanned;
use syn::{Lit, Result};

/// The largest literal that is accepted. It is small enough that adding a few of them cannot
/// overflow an `i128`.
const LARGEST: i128 = 1 << 120;

/// One number in an item.
#[derive(Clone)]
pub struct Numeral {
    /// The user's tokens, of which there is at least one.
    pub tokens: Vec<TokenTree>,
    /// The value, if it is an integer literal.
    pub literal: Option<i128>,
}

impl Numeral {
    /// Parses a number that may be left out, which gives `None`.
    pub fn optional(tokens: &[TokenTree]) -> Result<Option<Self>> {
        (!tokens.is_empty())
            .then(|| Self::parse(tokens))
            .transpose()
    }

    /// Parses a number from at least one token.
    pub fn parse(tokens: &[TokenTree]) -> Result<Self> {
        let tokens = unwrap(tokens);
        check_expression(&tokens)?;
        Ok(Self {
            literal: literal(&tokens)?,
            tokens,
        })
    }

    /// The constant in `{N}`, as a const argument.
    pub fn braced(&self) -> Option<TokenStream> {
        let inner = group(&self.tokens, Delimiter::Brace)?;
        Some(const_argument(&inner, &self.tokens[0]))
    }

    /// Refuses a literal that cannot be a length, a width or an extent.
    pub fn check_length(&self, what: &str) -> Result<()> {
        match self.literal {
            Some(n @ ..0) => Err(error(
                &self.tokens,
                format!("{what} cannot be negative, and this is {n}"),
            )),
            Some(n) if n > i64::MAX.into() => Err(error(
                &self.tokens,
                format!("{what} cannot exceed {}, and this is {n}", i64::MAX),
            )),
            _ => Ok(()),
        }
    }

    /// The user's expression.
    pub fn expression(&self) -> TokenStream {
        match &self.tokens[..] {
            // The user needed these brackets in the item, but they are redundant in our expansion.
            // Marking them as generated code keeps the lints for unused brackets quiet.
            [token @ TokenTree::Group(brackets)] => {
                let mut brackets = Group::new(brackets.delimiter(), brackets.stream());
                brackets.set_span(located_at(token));
                TokenTree::from(brackets).into()
            }
            tokens => stream(tokens),
        }
    }

    /// The number as an expression of type `i128`.
    pub fn widened(&self, private: &TokenStream) -> TokenStream {
        match self.literal {
            Some(value) => wide(value),
            None => self.passed_to(private, "integer"),
        }
    }

    /// A call of `function` on the expression.
    pub fn passed_to(&self, private: &TokenStream, function: &str) -> TokenStream {
        let span = located_at(&self.tokens[0]);
        let (private, function) = (
            respan(private.clone(), span),
            proc_macro2::Ident::new(function, span),
        );
        let expression = self.expression();
        quote_spanned!(span=> #private::#function(#expression))
    }
}

/// An `i128` literal.
pub fn wide(value: i128) -> TokenStream {
    TokenTree::from(Literal::i128_suffixed(value)).into()
}

/// Wraps `tokens` in braces, to make them a const argument. The braces are marked as generated
/// code, so that no lint reports them as unused.
pub fn const_argument(tokens: &[TokenTree], place: &TokenTree) -> TokenStream {
    let tokens = stream(&unwrap(tokens));
    quote_spanned!(located_at(place)=> { #tokens })
}

/// The value of an integer literal, with any sign and brackets. Other literals are mistakes.
fn literal(tokens: &[TokenTree]) -> Result<Option<i128>> {
    let inner = [Delimiter::Parenthesis, Delimiter::Brace, Delimiter::None]
        .into_iter()
        .find_map(|delimiter| group(tokens, delimiter));
    if let Some(inner) = inner {
        return literal(&inner);
    }
    let found = match tokens {
        [_, magnitude @ ..] if starts_with(tokens, "-") => {
            return Ok(literal(magnitude)?.map(|n| -n));
        }
        [TokenTree::Ident(word)] if word == "true" || word == "false" => {
            "a bool: to index with a mask, call `select`"
        }
        [TokenTree::Literal(literal)] => match Lit::new(literal.clone()) {
            Lit::Int(int) if !int.suffix().starts_with('f') => {
                let value = int
                    .base10_parse()
                    .ok()
                    .filter(|n: &i128| n.unsigned_abs() <= LARGEST.unsigned_abs());
                return value
                    .map(Some)
                    .ok_or_else(|| error(tokens, "this integer is too large"));
            }
            Lit::Int(_) | Lit::Float(_) => "a float: write a whole number",
            Lit::Str(_) => {
                "a string: leave out the quotes, or call `parse()` on text that is read at run time"
            }
            _ => "another kind of literal",
        },
        _ => return Ok(None),
    };
    Err(error(
        tokens,
        format!("expected an integer, but `{}` is {found}", text(tokens)),
    ))
}

/// Reports common typing mistakes in an expression. rustc would catch them too, but its message
/// would speak of our expansion and not of what the user wrote.
fn check_expression(tokens: &[TokenTree]) -> Result<()> {
    if let Some(at) = find(tokens, ";") {
        return Err(error(
            &tokens[at..=at],
            "unexpected `;`: items are separated by `,`",
        ));
    }
    if group(tokens, Delimiter::Bracket).is_some() {
        return Err(error(
            tokens,
            "expected an integer, found a list: to index with a list, call `gather`",
        ));
    }
    let is_operand = |token: &TokenTree| match token {
        TokenTree::Literal(_) => true,
        TokenTree::Ident(word) => ![
            "as", "if", "else", "match", "return", "break", "mut", "const", "move", "unsafe",
            "async",
        ]
        .iter()
        .any(|keyword| word == keyword),
        _ => false,
    };
    if let Some(pair) = tokens.windows(2).find(|pair| pair.iter().all(is_operand)) {
        let (first, second) = (&pair[0], &pair[1]);
        return Err(error(
            &pair[1..],
            format!("expected a comma between two items: write `{first}, {second}`"),
        ));
    }
    match tokens.last() {
        Some(TokenTree::Punct(punct)) if punct.as_char() != '?' => Err(error(
            &tokens[tokens.len() - 1..],
            format!("expected a value after `{}`", punct.as_char()),
        )),
        _ => Ok(()),
    }
}
