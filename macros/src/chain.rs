//! The expansion that `t!`, `pad!`, `size!` and `windows!` share. It has two branches:
//!
//! ```text
//! let start = Start(PhantomData);
//! if true {
//!     build_slice::<..>(start, [item, item])
//! } else {
//!     let stop = PhantomData;
//!     halt(stop);
//!     same_as(stop, never);
//!     start.axes(..).check(rule).take(rule).finish()
//! }
//! ```
//!
//! The first builds the value. It is type-checked first, and so passes the expected type on to
//! `start`. The second is a chain with one call for each item, which works out the shape of the
//! result. The call of `halt` makes that chain unreachable, so the compiler drops it after
//! type-checking, and neither borrow-checks it nor generates code for it.

use crate::rule::{AxisChange, Rules};
use crate::tokens::{MacroInput, error, is, respan};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote_spanned};
use syn::Result;

/// No tensor has more axes, so any more items than this after a `...` give the same error.
const MOST_AXES: usize = 16;

/// One item: an expression for its value, and what it adds to the chain.
pub enum Link {
    Ellipsis,
    NewAxis,
    /// An item with the same effect on any extent.
    Take {
        rule: TokenStream,
        value: TokenStream,
    },
    /// An item whose rule looks at the extent.
    Check {
        rule: TokenStream,
        value: TokenStream,
    },
    /// An item that also adds an axis of extent `dim` after all the others.
    Window {
        rule: TokenStream,
        value: TokenStream,
        dim: TokenStream,
    },
    /// An expression whose type says whether it is an index or a range, and so gives the rule.
    Lone(TokenStream),
}

impl Rules {
    /// The step for an item of `value` that has this effect on any extent.
    pub fn take(&self, effect: &AxisChange, value: &TokenStream) -> Link {
        let (rule, value) = (self.ruled(&self.always(effect)), value.clone());
        Link::Take { rule, value }
    }

    /// The step for an item of `value` with this rule.
    pub fn check(&self, rule: &TokenStream, value: &TokenStream) -> Link {
        let (rule, value) = (self.ruled(rule), value.clone());
        Link::Check { rule, value }
    }

    /// As `check` if the constant `n` is in the table, and as `take` of `fallback` if not.
    pub fn check_braced(
        &self,
        n: &TokenStream,
        rule: &TokenStream,
        fallback: &AxisChange,
        value: &TokenStream,
    ) -> Link {
        Link::Check {
            rule: self.if_in_table(n, &self.ruled(rule), fallback),
            value: value.clone(),
        }
    }

    /// The value `ruled` if the constant `n` is in the table, and one with the effect `fallback` if
    /// not.
    pub fn if_in_table(
        &self,
        n: &TokenStream,
        ruled: &TokenStream,
        fallback: &AxisChange,
    ) -> TokenStream {
        let (private, fallback) = (&self.private, self.effect(fallback));
        quote_spanned!(self.span=> #private::Braced::<#n>.or_else::<#fallback, _>(#ruled))
    }

    /// A value whose type carries `rule`.
    pub fn ruled(&self, rule: &TokenStream) -> TokenStream {
        let private = &self.private;
        // With the span of the last token at its end, an error on this call underlines the whole item.
        let end = quote_spanned!(self.end=> >());
        quote_spanned!(self.span=> #private::ruled::<#rule #end)
    }
}

/// Expands a macro whose value the function `build` makes from an array of `item_type`.
/// `step` handles each item but `...`.
pub fn expand(
    input: &MacroInput,
    (build, item_type): (&str, &str),
    step: impl Fn(&[TokenTree], &Rules) -> Result<Link>,
) -> Result<TokenStream> {
    let private = input.private();
    let mut steps: Vec<(Rules, Link)> = Vec::new();
    for item in input.items()? {
        let rules = Rules::new(&private, &item);
        let step = if is(&item, "...") {
            Link::Ellipsis
        } else {
            step(&item, &rules)?
        };
        if matches!(step, Link::Ellipsis)
            && steps.iter().any(|(_, step)| matches!(step, Link::Ellipsis))
        {
            return Err(error(
                &item,
                "only one `...` is allowed: write an item for each axis that this one stands for",
            ));
        }
        steps.push((rules, step));
    }

    let (mut variables, mut values, mut calls) = (Vec::new(), Vec::new(), Vec::new());
    let mut last_calls = Vec::new();
    for (i, (rules, step)) in steps.iter().enumerate() {
        let (private, span) = (&rules.private, rules.span);
        let (value, call) = match step {
            Link::Ellipsis => {
                let takes_axis = |(_, step): &&(_, Link)| !matches!(step, Link::NewAxis);
                let later = steps[i + 1..].iter().filter(takes_axis).count();
                let ellipsis = Ident::new(item_type, span);
                let leave = rules.typenum(later.min(MOST_AXES) as i128);
                (
                    quote_spanned!(span=> #private::#ellipsis::Ellipsis),
                    quote_spanned!(span=> .ellipsis::<#leave>()),
                )
            }
            Link::NewAxis => (
                quote_spanned!(span=> #private::Item::NewAxis),
                quote_spanned!(span=> .new_axis()),
            ),
            Link::Take { rule, value } => (value.clone(), quote_spanned!(span=> .take(#rule))),
            Link::Check { rule, value } => (value.clone(), quote_spanned!(span=> .check(#rule))),
            Link::Window { rule, value, dim } => {
                last_calls.push(quote_spanned!(span=> .window::<#dim>()));
                (value.clone(), quote_spanned!(span=> .check(#rule)))
            }
            Link::Lone(value) => {
                let name = format_ident!("item{i}", span = Span::mixed_site().located_at(span));
                variables.push(name.clone());
                let end = quote_spanned!(rules.end=> (#name));
                (
                    quote_spanned!(span=> { #name = #value; #name.0 }),
                    quote_spanned!(span=> .take(#private::rule_of #end)),
                )
            }
        };
        values.push(value);
        calls.push(call);
    }
    // Only a new axis can make the rank too high, and only the last item can be one too few.
    let last_new_axis = steps
        .iter()
        .rfind(|(_, step)| matches!(step, Link::NewAxis));
    let span_of =
        |step: Option<&(Rules, Link)>| step.map_or_else(Span::call_site, |(rules, _)| rules.span);
    let (first, blamed) = (
        span_of(steps.first()),
        span_of(last_new_axis.or(steps.last())),
    );
    // With the same hygiene at both ends, an error on the whole chain underlines all the items.
    let last = input.tokens.last().map_or(first, TokenTree::span);
    let [opening, closing] = [first, last].map(|span| Span::mixed_site().located_at(span));
    let (finish, no_arguments) = (Ident::new("finish", blamed), quote_spanned!(closing=> ()));

    let (private, build) = (respan(private, first), Ident::new(build, first));
    let [start, stop] = ["start", "stop"].map(|name| Ident::new(name, opening));
    let outline = (item_type == "Item").then(|| outline(&steps, first));
    Ok(quote_spanned!(first=> {
        use #private::fallbacks::*;
        let #start = #private::Start(::core::marker::PhantomData);
        #(let #variables;)*
        if true {
            #private::#build #outline(#start, [#(#values),*])
        } else {
            let #stop = ::core::marker::PhantomData;
            #private::halt(#stop);
            #private::same_as(#stop, #private::never);
            #start.axes(#private::unnameable) #(#calls)* #(#last_calls)* .#finish #no_arguments
        }
    }))
}

/// The generic arguments of `build_slice`, which say where the items that take no axis stand.
fn outline(steps: &[(Rules, Link)], span: Span) -> TokenStream {
    let links = || steps.iter().map(|(_, link)| link);
    let new_axes = links().rfold(0, |later: u64, link| {
        later << 1 | u64::from(matches!(link, Link::NewAxis))
    });
    let count = steps.len();
    let ellipsis = links().position(|link| matches!(link, Link::Ellipsis));
    let ellipsis = ellipsis.unwrap_or(count);
    quote_spanned!(span=> ::<_, _, #count, #new_axes, #ellipsis>)
}
