//! One call of `rankwise::__private::einops::einsum`, with the pattern twice: as data, and as a closure that
//! never runs, whose type is the shape of the result.
//!
//! A message of the compiler can quote types and constants, but no text. So the closure declares a
//! trait for each comparison of two axes, whose message spells out the pattern's name for them.

use super::arguments::{axis_names, string};
use super::equation::{self, Equation, MOST_OPERANDS};
use super::expand::{local, variable};
use super::pattern::Factor;
use crate::rule::{AxisChange, Rules, constant};
use crate::tokens::{MacroInput, error, located_at, respan, stream};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::{Error, Result};

const ORDINALS: [&str; MOST_OPERANDS] = ["first", "second", "third", "fourth"];
/// The most axes that `...` stands for in a shape whose rank is known.
const MOST_STATIC_AXES: usize = 8;

pub fn einsum(input: &MacroInput) -> Result<TokenStream> {
    let items = input.items()?;
    let Some((literal, operands @ [_, ..])) = items.split_last() else {
        let message = "expected operands and a pattern, as in `a, b, \"i j, j k -> i k\"`";
        return Err(Error::new(Span::call_site(), message));
    };
    let text = string(literal, "i j, j k -> i k")?;
    let equation = equation::parse(&text).map_err(|why| error(literal, why))?;
    let (expected, found) = (equation.operands.len(), operands.len());
    if expected != found {
        let plural = if expected == 1 { "" } else { "s" };
        let message =
            format!("the pattern is for {expected} operand{plural}, and the call has {found}");
        return Err(error(literal, message));
    }

    let root = &input.root;
    let einops = quote!(#root::__private::einops);
    let values = (0..MOST_OPERANDS).map(|number| match operands.get(number) {
        Some(operand) => {
            let (span, operand) = (located_at(&operand[0]), stream(operand));
            quote_spanned!(span=> (#operand).as_einsum_operand())
        }
        None => quote!(#einops::NoOperand),
    });
    let data = |factors: &[Factor]| {
        let factors = factors.iter().map(|factor| match factor {
            Factor::Axis(axis) => quote!(#axis),
            Factor::Ellipsis => quote!(#einops::ELLIPSIS),
        });
        quote!(&[#(#factors),*])
    };
    let (names, result) = (&equation.axes, data(&equation.result));
    let terms = equation.operands.iter().map(|operand| data(operand));
    let checks = Checks {
        equation: &equation,
        operands,
        names: axis_names(&equation.names, literal)?,
        private: input.private(),
        einops: einops.clone(),
        span: located_at(&literal[0]),
    };
    let shape = checks.closure();
    let arguments = quote!(
        #(#values,)*
        &#einops::Equation { names: &[#(#names),*], operands: &[#(#terms),*], result: #result },
        #shape,
    );
    // Called through a path that starts with `$crate`, the function would have its errors reported
    // at the whole macro call, and not at the operand.
    Ok(quote_spanned!(checks.span=> {
        use #einops::einsum as __einsum;
        __einsum(#arguments)
    }))
}

/// Writes the closure. Its variable `__gate` passes through each check in turn. A check that fails
/// leaves its type unresolved, so the later ones stay silent.
struct Checks<'a> {
    equation: &'a Equation,
    operands: &'a [Vec<TokenTree>],
    /// The names of the result's axes, each with its position.
    names: Vec<(usize, Ident)>,
    private: TokenStream,
    einops: TokenStream,
    /// The pattern's.
    span: Span,
}

impl Checks<'_> {
    fn closure(&self) -> TokenStream {
        let (einops, gate, end) = (&self.einops, local("__gate"), local("__end"));
        let shapes = (0..MOST_OPERANDS).map(|number| match self.operands.get(number) {
            Some(_) => shape(number),
            None => local("_"),
        });
        let operands = (0..self.operands.len()).map(|number| self.operand(number));
        let result = self
            .equation
            .result
            .iter()
            .enumerate()
            .map(|(at, &factor)| {
                let (axis, name) = (
                    variable(factor),
                    self.names.iter().find(|(place, _)| *place == at),
                );
                name.map_or_else(|| quote!(#axis), |(_, name)| quote!(#axis.named::<#name>()))
            });
        let finish = quote_spanned!(self.span=> .finish());
        quote!(|#(#shapes),*| {
            use #einops::fallbacks::*;
            let (#gate, #end) = (#einops::Types::<()>::NEW, #einops::NO_END);
            #(#operands)*
            #gate.pass(#end.drain(#einops::Types::<()>::NEW #(.then(#result))*)) #finish
        })
    }

    /// Checks the rank of one operand, and takes its axes off its list one by one.
    fn operand(&self, number: usize) -> TokenStream {
        let factors = &self.equation.operands[number];
        let rules = Rules::new(&self.private, &self.operands[number]);
        let [rest, gate, end, axis, here] =
            ["__rest", "__gate", "__end", "__next", "__here"].map(local);
        let steps = factors.iter().enumerate().map(|(at, &factor)| {
            let (known, leave) = (
                variable(factor),
                rules.typenum((factors.len() - at - 1) as i128),
            );
            let take = match factor {
                Factor::Axis(_) => quote!(whole()),
                Factor::Ellipsis => quote!(ellipsis::<#leave>()),
            };
            let value = match (self.earlier(number, at), factor) {
                (None, _) => quote!(let #known = #axis;),
                (Some(earlier), Factor::Axis(position)) => {
                    let subject = format!("axis `{}`", self.equation.axes[position]);
                    let symbols = symbols(&known, &axis, &quote!(#here), rules.span);
                    let meet = self.meet(&known, &axis, &subject, [&earlier, &place(number)]);
                    quote!(#symbols #meet)
                }
                (Some(earlier), Factor::Ellipsis) => {
                    self.meet_ellipses(&axis, [&earlier, &place(number)], at, rules.span)
                }
            };
            quote!(let (#here, (#rest, #axis)) = (#rest, #rest.#take); #value)
        });
        let (shape, private, rank) = (
            shape(number),
            &rules.private,
            rank_rule(&rules, number, factors),
        );
        let start = quote_spanned!(rules.span=> .axes(#private::unnameable).ranked::<#rank, _>());
        quote! {
            let #rest = #shape #start;
            #(#steps)*
            let #end = #gate.pass(#end).or(#rest);
        }
    }

    /// Where the pattern has had the axis at this place before, in words.
    fn earlier(&self, number: usize, at: usize) -> Option<String> {
        let operands = &self.equation.operands;
        let factor = operands[number][at];
        let mut places = (0..number).filter(|&other| operands[other].contains(&factor));
        match (places.next(), places.next()) {
            (Some(_), Some(_)) => Some("an earlier operand".into()),
            (Some(other), None) => Some(place(other)),
            (None, _) => operands[number][..at]
                .contains(&factor)
                .then(|| place(number)),
        }
    }

    /// Compares the axes `known` and `new`, and leaves what the two say together in `known`.
    fn meet(
        &self,
        known: &Ident,
        new: &Ident,
        subject: &str,
        [first, second]: [&str; 2],
    ) -> TokenStream {
        let sentence = |verb: &str, [a, b]: [&str; 2]| match first == second {
            true => format!("{subject} {verb} {a} and also {b} in {first}"),
            false => format!("{subject} {verb} {a} in {first}, and {b} in {second}"),
        };
        let names = sentence("is named", ["`{First}`", "`{Second}`"]);
        let extents = sentence("has extent", ["{FIRST}", "{SECOND}"]);
        let [gate, pair] = ["__gate", "__pair"].map(local);
        let einops = respan(self.einops.clone(), self.span);
        // The traits are asked of the gate, which is the last argument. The compiler would otherwise
        // conclude from their one impl that the two sides are equal, and report mismatched types.
        let last_gate = Ident::new("__gate", gate.span().located_at(self.span));
        quote_spanned! {self.span=>
            let #pair = #known.meet(#new);
            let #gate = {
                #[diagnostic::on_unimplemented(message = #names, label = "the names differ")]
                trait SameName<First, Second> { type Open; }
                #[diagnostic::do_not_recommend]
                impl<Any, Name> SameName<Name, Name> for Any { type Open = (); }
                fn same_name<First, Second, Open, Gate: SameName<First, Second, Open = Open>>(
                    _: #einops::Types<(First, Second)>,
                    _: #einops::Types<Gate>,
                ) -> #einops::Types<Open> { #einops::Types::NEW }
                same_name(#pair.names(), #last_gate)
            };
            let #gate = {
                #[diagnostic::on_unimplemented(message = #extents, label = "the extents differ")]
                trait SameExtent<const FIRST: ::core::primitive::usize, const SECOND: ::core::primitive::usize> { type Open; }
                #[diagnostic::do_not_recommend]
                impl<Any, const EXTENT: ::core::primitive::usize> SameExtent<{ EXTENT }, { EXTENT }> for Any { type Open = (); }
                fn same_extent<const FIRST: ::core::primitive::usize, const SECOND: ::core::primitive::usize, Open, Gate>(
                    _: #einops::Types<#einops::Extents<{ FIRST }, { SECOND }>>,
                    _: #einops::Types<Gate>,
                ) -> #einops::Types<Open>
                where Gate: SameExtent<{ FIRST }, { SECOND }, Open = Open> { #einops::Types::NEW }
                same_extent(#pair.dims().extents(), #last_gate)
            };
            let #known = #pair.named().with(#pair.dims().best());
        }
    }

    /// Compares two lists for `...`, last axes first. The macro cannot know how long they are, so it
    /// writes a step for each axis that they could have. `new` has `before` axes in front of it, and
    /// its operand is at `span`.
    fn meet_ellipses(
        &self,
        new: &Ident,
        places: [&str; 2],
        before: usize,
        span: Span,
    ) -> TokenStream {
        let (known, einops) = (variable(Factor::Ellipsis), &self.einops);
        let [longer, other] = ["__longer", "__other"].map(local);
        let axes: Vec<_> = (0..MOST_STATIC_AXES)
            .map(|from_last| local(&format!("__dot{from_last}")))
            .collect();
        let front = (0..before).fold(quote!(()), |list, _| quote!(((), #list)));
        let here = quote!(#einops::Types::<#front>::NEW.then(#new));
        let steps = axes.iter().zip(1..).map(|(axis, from_last)| {
            let meet = self.meet(axis, &other, &format!("axis -{from_last} of `...`"), places);
            let symbols = symbols(axis, &other, &here, span);
            quote! {
                let ((#known, #axis), (#new, #other)) = (#known.last(), #new.last());
                #symbols
                #meet
            }
        });
        let first_to_last = axes.iter().rev();
        quote! {
            let #longer = #known.longer(#new);
            #(#steps)*
            let #known = #einops::Types::<()>::NEW #(.then(#first_to_last))* .as_long_as(#longer);
        }
    }
}

/// Compares the symbols of the axes `known` and `new`. The second is at the place `here` of the
/// operand at `span`, where an error then points.
fn symbols(known: &Ident, new: &Ident, here: &TokenStream, span: Span) -> TokenStream {
    let gate = local("__gate");
    let call = quote_spanned!(span=> .symbols(#here, #gate));
    quote!(let #gate = #known.meet(#new).dims() #call;)
}

/// The rule for the rank of the operand with this number.
fn rank_rule(rules: &Rules, number: usize, factors: &[Factor]) -> TokenStream {
    let has_ellipsis = factors.contains(&Factor::Ellipsis);
    let count = (factors.len() - usize::from(has_ellipsis)) as i128;
    let fail = |kind| rules.fail(kind, &[&constant(number as i128 + 1), &constant(count)]);
    let pass = || rules.always(&AxisChange::Kept);
    let tree = if has_ellipsis {
        rules.if_at_least(count, pass, || fail("BadLeastOperandRank"))
    } else {
        let wrong = || fail("BadOperandRank");
        rules.if_at_least(count, || rules.if_at_least(count + 1, wrong, pass), wrong)
    };
    rules.walk(&tree, &AxisChange::Kept)
}

fn place(number: usize) -> String {
    format!("the {} operand", ORDINALS[number])
}

/// The variable for the shape of an operand.
fn shape(number: usize) -> Ident {
    local(&format!("__shape{number}"))
}
