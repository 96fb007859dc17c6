//! `size![..]`.

use crate::cursor::{self, Step};
use crate::number::Number;
use crate::rule::{Effect, Rules, constant};
use crate::tokens::{Input, error, find, is};
use proc_macro2::{TokenStream, TokenTree};
use quote::quote_spanned;
use syn::Result;

pub fn expand(input: Input) -> Result<TokenStream> {
    cursor::expand(&input, "start_size", step)
}

fn step(tokens: &[TokenTree], rules: &Rules) -> Result<Step> {
    if is(tokens, "_") {
        return Ok(rules.take(
            &Effect::Kept,
            &quote_spanned!(rules.span=> ::core::option::Option::None),
        ));
    } else if find(tokens, "..").or(find(tokens, ":")).is_some() {
        return Err(error(
            tokens,
            "expected an extent, found a range: write `_` to keep one axis, or `...` for several",
        ));
    }
    let size = Number::parse(tokens)?;
    size.check_length("an extent")?;
    let widened = size.widened(&rules.private);
    let value = quote_spanned!(rules.span=> ::core::option::Option::Some(#widened));
    let either = |effect: &Effect, grow, shrink| {
        rules.apply(
            "Either",
            &[&rules.walk(&grow, effect), &rules.walk(&shrink, effect)],
        )
    };

    Ok(if let Some(n) = size.literal {
        let effect = Effect::Const(n);
        let (fits, fail) = (
            || rules.always(&effect),
            |kind| rules.fail(kind, &[&constant(n)]),
        );
        let grow = rules.if_at_least(n + 1, || fail("BadTarget"), fits);
        let shrink = rules.if_at_least(n, fits, || fail("BadCrop"));
        rules.check(&either(&effect, grow, shrink), &value)
    } else if let Some(n) = size.braced() {
        let effect = Effect::Braced(n.clone());
        let (fits, fail) = (rules.always(&effect), |kind| rules.fail(kind, &[&n]));
        let grow = rules.apply(
            "IfAtLeastSum",
            &[&rules.typenum(1), &n, &fail("BadTarget"), &fits],
        );
        let shrink = rules.apply(
            "IfAtLeastSum",
            &[&rules.typenum(0), &n, &fits, &fail("BadCrop")],
        );
        rules.check_braced(&n, &either(&effect, grow, shrink), &effect, &value)
    } else {
        rules.take(&Effect::RunTime, &value)
    })
}
