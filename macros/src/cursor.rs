//! The expansion that `t!`, `pad!` and `size!` share: one method call on a cursor for each item.

use crate::rule::{Effect, Rules};
use crate::tokens::{Input, error, is, respan};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote_spanned;
use syn::Result;

/// No tensor has more axes, so more items than this after a `...` are all too many alike.
const MOST_AXES: usize = 16;

/// One item, ready for the cursor.
pub enum Step {
    Ellipsis,
    NewAxis,
    /// A typed item with the same effect on any extent.
    Take(TokenStream),
    /// A typed item whose rule looks at the extent.
    Check(TokenStream),
}

impl Rules {
    /// The step for an item of `value` that has this effect on any extent.
    pub fn take(&self, effect: &Effect, value: &TokenStream) -> Step {
        Step::Take(self.typed(&self.always(effect), value))
    }

    /// The step for an item of `value` with this rule.
    pub fn check(&self, rule: &TokenStream, value: &TokenStream) -> Step {
        Step::Check(self.typed(rule, value))
    }

    /// As `check` if the constant `n` is in the table, and as `take` of `fallback` if not.
    pub fn check_braced(
        &self,
        n: &TokenStream,
        rule: &TokenStream,
        fallback: &Effect,
        value: &TokenStream,
    ) -> Step {
        let (private, fallback, item) = (
            &self.private,
            self.effect(fallback),
            self.typed(rule, value),
        );
        Step::Check(
            quote_spanned!(self.span=> #private::Braced::<#n>.or_else::<#fallback, _, _>(#item)),
        )
    }

    fn typed(&self, rule: &TokenStream, value: &TokenStream) -> TokenStream {
        let private = &self.private;
        // An error on this call then underlines the whole item.
        let end = quote_spanned!(self.end=> > (#value));
        quote_spanned!(self.span=> #private::typed::<#rule, _ #end)
    }
}

/// Expands a macro whose cursor comes from the function `start`. `step` handles each item but `...`.
pub fn expand(
    input: &Input,
    start: &str,
    step: impl Fn(&[TokenTree], &Rules) -> Result<Step>,
) -> Result<TokenStream> {
    let private = input.private();
    let mut steps: Vec<(Rules, Step)> = Vec::new();
    for item in input.items()? {
        let rules = Rules::new(&private, &item);
        let step = if is(&item, "...") {
            Step::Ellipsis
        } else {
            step(&item, &rules)?
        };
        if matches!(step, Step::Ellipsis)
            && steps.iter().any(|(_, step)| matches!(step, Step::Ellipsis))
        {
            return Err(error(
                &item,
                "only one `...` is allowed: write an item for each axis that this one stands for",
            ));
        }
        steps.push((rules, step));
    }

    let calls = steps
        .iter()
        .enumerate()
        .map(|(i, (rules, step))| match step {
            Step::Ellipsis => {
                let later = steps[i..]
                    .iter()
                    .filter(|(_, step)| matches!(step, Step::Take(_) | Step::Check(_)));
                let leave = rules.typenum(later.count().min(MOST_AXES) as i128);
                quote_spanned!(rules.span=> .ellipsis::<#leave>())
            }
            Step::NewAxis => quote_spanned!(rules.span=> .new_axis()),
            Step::Take(item) => quote_spanned!(rules.span=> .take(#item)),
            Step::Check(item) => quote_spanned!(rules.span=> .check(#item)),
        });
    // Only a new axis can make the rank too high, and only the last item can be one too few.
    let last_new_axis = steps
        .iter()
        .rfind(|(_, step)| matches!(step, Step::NewAxis));
    let span_of =
        |step: Option<&(Rules, Step)>| step.map_or_else(Span::call_site, |(rules, _)| rules.span);
    let (first, blamed) = (
        span_of(steps.first()),
        span_of(last_new_axis.or(steps.last())),
    );
    // With the same hygiene at both ends, an error on the whole chain underlines all the items.
    let last = input.tokens.last().map_or(first, TokenTree::span);
    let [opening, closing] = [first, last].map(|span| Span::mixed_site().located_at(span));
    let (finish, no_arguments) = (Ident::new("finish", blamed), quote_spanned!(closing=> ()));

    let (private, start, cursor) = (
        respan(private, first),
        Ident::new(start, first),
        Ident::new("cursor", opening),
    );
    Ok(quote_spanned!(first=> {
        use #private::fallbacks::*;
        let #cursor = #private::#start();
        if false { #cursor.infer() } else { #cursor.axes(#private::unnameable) #(#calls)* .#finish #no_arguments }
    }))
}
