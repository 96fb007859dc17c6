//! `axes![..]`.

use crate::number::Numeral;
use crate::rule::constant;
use crate::tokens::{MacroInput, error, located_at, respan, stream, text};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::Result;

pub fn expand(input: MacroInput) -> Result<TokenStream> {
    let axes = input
        .items()?
        .iter()
        .map(|item| parse(item))
        .collect::<Result<Vec<_>>>()?;
    validate(&axes)?;

    let (private, count) = (input.private(), axes.len());
    let span = axes
        .last()
        .map_or_else(Span::call_site, |axis| located_at(&axis.tokens[0]));
    let selectors = axes
        .iter()
        .fold(quote_spanned!(span=> ()), |earlier, axis| {
            let selector = match axis.literal.map(constant) {
                Some(position) => respan(
                    quote!(#private::Axis::<#position>),
                    located_at(&axis.tokens[0]),
                ),
                None => stream(&axis.tokens),
            };
            quote_spanned!(span=> (#selector, #earlier))
        });
    // Give every token of the call the hygiene of `$crate` and the position of the user's last
    // item. An error on the call then points into the user's file.
    let (private, span) = (respan(private, span), input.root.span().located_at(span));
    let count = respan(quote!(#count), span);
    Ok(quote_spanned!(span=> #private::order::<#count, _, _, _, _>(#selectors)))
}

fn parse(tokens: &[TokenTree]) -> Result<Numeral> {
    // By convention a type's name, unlike a variable's, starts with a capital.
    let is_name = matches!(tokens.last(), Some(TokenTree::Ident(name)) if name.to_string().starts_with(char::is_uppercase));
    let not_an_axis = || {
        let message = "expected the number or the name of an axis: for an order that is known only at run time, call `Permutation::new`";
        error(tokens, message)
    };
    if matches!(tokens.last(), Some(TokenTree::Punct(_))) {
        return Err(error(
            tokens,
            "`axes!` lists every axis, by its number or its name",
        ));
    }
    let axis = Numeral::parse(tokens)?;
    match axis.literal {
        Some(n @ ..0) => Err(error(
            tokens,
            format!("`axes!` counts axes from 0, and this is {n}"),
        )),
        None if !is_name => Err(not_an_axis()),
        _ => Ok(axis),
    }
}

fn validate(axes: &[Numeral]) -> Result<()> {
    let spelled = |axis: &Numeral| {
        axis.literal
            .map_or_else(|| format!("`{}`", text(&axis.tokens)), |n| n.to_string())
    };
    let all_numbers = axes.iter().all(|axis| axis.literal.is_some());
    let missing = (0..axes.len() as i128)
        .find(|&n| all_numbers && axes.iter().all(|axis| axis.literal != Some(n)));
    for (i, axis) in axes.iter().enumerate() {
        let name = spelled(axis);
        if axes[..i].iter().any(|earlier| spelled(earlier) == name) {
            let missing = missing.map_or(String::new(), |n| format!(", and axis {n} is missing"));
            return Err(error(
                &axis.tokens,
                format!("axis {name} is listed twice{missing}"),
            ));
        } else if axis.literal.is_some_and(|n| n >= axes.len() as i128) {
            let problem = missing.map_or("an axis is missing".into(), |n| {
                format!("axis {n} is missing")
            });
            let last = axes.len() - 1;
            return Err(error(
                &axis.tokens,
                format!(
                    "{problem}: a list of {} holds each axis from 0 to {last} once",
                    axes.len()
                ),
            ));
        }
    }
    Ok(())
}
