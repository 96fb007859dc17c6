//! `size![..]`.

use crate::chain::{self, Link};
use crate::number::Numeral;
use crate::rule::{AxisChange, Rules, constant};
use crate::tokens::{MacroInput, error, find, is};
use proc_macro2::{TokenStream, TokenTree};
use quote::quote_spanned;
use syn::Result;

pub fn expand(input: MacroInput) -> Result<TokenStream> {
    chain::expand(&input, ("build_size", "AxisEntry"), step)
}

fn step(tokens: &[TokenTree], rules: &Rules) -> Result<Link> {
    let private = &rules.private;
    if is(tokens, "_") {
        return Ok(rules.take(
            &AxisChange::Kept,
            &quote_spanned!(rules.span=> #private::AxisEntry::Given(::core::option::Option::None)),
        ));
    } else if find(tokens, "..").or(find(tokens, ":")).is_some() {
        return Err(error(
            tokens,
            "expected an extent, found a range: write `_` to keep one axis, or `...` for several",
        ));
    }
    let size = Numeral::parse(tokens)?;
    size.check_length("an extent")?;
    let widened = size.widened(&rules.private);
    let value = quote_spanned!(rules.span=> #private::AxisEntry::Given(::core::option::Option::Some(#widened)));
    let either = |effect: &AxisChange, grow, shrink| {
        rules.apply(
            "Either",
            &[&rules.walk(&grow, effect), &rules.walk(&shrink, effect)],
        )
    };

    Ok(if let Some(n) = size.literal {
        let effect = AxisChange::Const(n);
        let (fits, fail) = (
            || rules.always(&effect),
            |kind| rules.fail(kind, &[&constant(n)]),
        );
        let grow = rules.if_at_least(n + 1, || fail("BadTarget"), fits);
        let shrink = rules.if_at_least(n, fits, || fail("BadCrop"));
        rules.check(&either(&effect, grow, shrink), &value)
    } else if let Some(n) = size.braced() {
        let effect = AxisChange::Braced(n.clone());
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
        rules.take(&AxisChange::RunTime, &value)
    })
}
