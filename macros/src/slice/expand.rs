//! The value and the rule of one item of `t![..]`.

use super::parse::{RangeParts, SliceItem};
use super::ranges::{self, Bound};
use crate::chain::Link;
use crate::number::{Numeral, wide};
use crate::rule::{AxisChange, Rules, constant};
use crate::table::LIMIT;
use crate::tokens::{error, is};
use proc_macro2::{TokenStream, TokenTree};
use quote::quote_spanned;
use syn::Result;

pub fn step(item: &SliceItem, tokens: &[TokenTree], rules: &Rules) -> Result<Link> {
    let (private, span) = (&rules.private, rules.span);
    Ok(match item {
        SliceItem::NewAxis => Link::NewAxis,
        _ if is(tokens, "..") || is(tokens, ":") => {
            rules.take(&AxisChange::Kept, &quote_spanned!(span=> #private::WHOLE))
        }
        SliceItem::Value(value) => match value.literal {
            Some(index) => literal_index(index, rules),
            None => Link::Lone(value.passed_to(private, "value")),
        },
        SliceItem::Stepped { range, step } => {
            let (range, step) = (range.expression(), step.widened(private));
            rules.take(
                &AxisChange::RunTime,
                &span_item(rules, &quote_spanned!(span=> range(#range, #step))),
            )
        }
        SliceItem::Rust { parts, inclusive } => rust_range(parts, *inclusive, tokens, rules)?,
        SliceItem::NumPy(parts) => numpy_slice(parts, rules),
        SliceItem::Window { start, len } => window(start, len, tokens, rules)?,
    })
}

fn span_item(rules: &Rules, constructor: &TokenStream) -> TokenStream {
    let private = &rules.private;
    quote_spanned!(rules.span=> #private::Item::Span(#private::Span::#constructor))
}

fn literal_index(index: i128, rules: &Rules) -> Link {
    let needed = if index < 0 { -index } else { index + 1 };
    let tree = rules.if_at_least(
        needed,
        || rules.always(&AxisChange::Dropped),
        || rules.fail("BadIndex", &[&constant(index)]),
    );
    let (private, index) = (&rules.private, wide(index));
    rules.check(
        &rules.walk(&tree, &AxisChange::Dropped),
        &quote_spanned!(rules.span=> #private::Item::Index(#index)),
    )
}

/// What the macro knows about one part of a range. It is `Some(Some(n))` for a literal,
/// `Some(None)` for a part that is left out, and `None` for a value that is known only at run time.
fn known(part: &Option<Numeral>) -> Option<Option<i128>> {
    part.as_ref()
        .map_or(Some(None), |number| number.literal.map(Some))
}

fn widened_or(part: &Option<Numeral>, default: i128, rules: &Rules) -> TokenStream {
    part.as_ref()
        .map_or_else(|| wide(default), |number| number.widened(&rules.private))
}

fn rust_range(
    parts: &RangeParts,
    inclusive: bool,
    tokens: &[TokenTree],
    rules: &Rules,
) -> Result<Link> {
    // A range with no end is treated as one that ends with `..=-1`.
    let inclusive = inclusive || parts.end.is_none();
    let (start, end, step) = (
        widened_or(&parts.start, 0, rules),
        widened_or(&parts.end, -1, rules),
        widened_or(&parts.step, 1, rules),
    );
    let private = &rules.private;
    let value = quote_spanned!(rules.span=> #private::between(#start, #end, #inclusive, #step));

    let braced = parts
        .end
        .as_ref()
        .and_then(Numeral::braced)
        .filter(|_| parts.start.is_none() && !inclusive);
    Ok(
        match (
            known(&parts.start),
            known(&parts.end),
            known(&parts.step),
            braced,
        ) {
            (Some(start), Some(end), Some(step), _) => {
                let (start, end, step) = (start.unwrap_or(0), end.unwrap_or(-1), step.unwrap_or(1));
                let high = if inclusive {
                    Bound::after(end)
                } else {
                    Bound::at(end)
                };
                if (Bound::at(start), high, step) == (Bound::FromStart(0), Bound::FromEnd(0), -1) {
                    return Ok(rules.take(&AxisChange::Kept, &value));
                }
                let rule = ranges::rust(start, end, high, step, rules)
                    .map_err(|message| error(tokens, message))?;
                rules.check(&rule, &value)
            }
            (_, _, Some(step), Some(len)) => prefix(&len, step.unwrap_or(1), &value, rules),
            _ => rules.take(&AxisChange::RunTime, &value),
        },
    )
}

/// The rule for `..{N};step`, which takes every `step`th of the first `N` positions.
fn prefix(len: &TokenStream, step: i128, value: &TokenStream, rules: &Rules) -> Link {
    let every = rules.apply("Every", &[&rules.step(step), len]);
    let too_long = rules.fail("BadLength", &[len]);
    let tree = rules.apply("IfAtLeastSum", &[&rules.typenum(0), len, &every, &too_long]);
    let fallback = if step.abs() == 1 {
        AxisChange::Braced(len.clone())
    } else {
        AxisChange::RunTime
    };
    rules.check_braced(
        len,
        &rules.apply("Static", &[&tree, &every]),
        &fallback,
        value,
    )
}

fn numpy_slice(parts: &RangeParts, rules: &Rules) -> Link {
    let optional =
        |part: &Option<Numeral>| match part.as_ref().map(|number| number.widened(&rules.private)) {
            Some(value) => quote_spanned!(rules.span=> ::core::option::Option::Some(#value)),
            None => quote_spanned!(rules.span=> ::core::option::Option::None),
        };
    let (start, end, step) = (
        optional(&parts.start),
        optional(&parts.end),
        widened_or(&parts.step, 1, rules),
    );
    let value = span_item(
        rules,
        &quote_spanned!(rules.span=> numpy(#start, #end, #step)),
    );
    match (known(&parts.start), known(&parts.end), known(&parts.step)) {
        (Some(None | Some(-1)), Some(None), Some(Some(-1))) => {
            rules.take(&AxisChange::Kept, &value)
        }
        (Some(start), Some(end), Some(step)) => {
            rules.check(&ranges::numpy(start, end, step.unwrap_or(1), rules), &value)
        }
        _ => rules.take(&AxisChange::RunTime, &value),
    }
}

fn window(start: &Numeral, len: &Numeral, tokens: &[TokenTree], rules: &Rules) -> Result<Link> {
    let (first, count) = (start.widened(&rules.private), len.widened(&rules.private));
    let value = span_item(rules, &quote_spanned!(rules.span=> window(#first, #count)));
    let misfit = |len: &dyn quote::ToTokens| match start.literal {
        Some(start) => rules.fail("BadWindow", &[&constant(start), len]),
        None => rules.fail("BadLength", &[len]),
    };
    let offset = start.literal.unwrap_or(0);
    if let Some(len) = len.literal {
        if offset < 0 && offset + len > 0 {
            let message = format!(
                "a window of {len} from {offset} runs past the end of any axis: write `-{len}..` for the last {len}"
            );
            return Err(error(tokens, message));
        }
        let (needed, effect) = (
            if offset < 0 { -offset } else { offset + len },
            AxisChange::Const(len),
        );
        let tree = rules.if_at_least(needed, || rules.always(&effect), || misfit(&constant(len)));
        return Ok(rules.check(&rules.walk(&tree, &effect), &value));
    }
    let Some(len) = len.braced() else {
        return Ok(rules.take(&AxisChange::RunTime, &value));
    };
    let effect = AxisChange::Braced(len.clone());
    let branch = |test, k| {
        rules.apply(
            test,
            &[
                &rules.typenum(k),
                &len,
                &rules.always(&effect),
                &misfit(&len),
            ],
        )
    };
    let tree = match offset {
        0.. => branch("IfAtLeastSum", offset.min(LIMIT + 1)),
        _ => rules.if_at_least(-offset, || branch("IfCovers", -offset), || misfit(&len)),
    };
    Ok(rules.check_braced(&len, &rules.walk(&tree, &effect), &effect, &value))
}
