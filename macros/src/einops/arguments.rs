//! The tensor, the pattern, the reduction and the sizes of one call.

use super::pattern::{self, AxisLabel, Factor, Operation, ParsedPattern, Term, parts};
use crate::number::Numeral;
use crate::tokens::{MacroInput, error, is, starts_with, text};
use proc_macro2::{Ident, Span, TokenTree};
use syn::{Error, Lit, Result};

const REDUCTIONS: [&str; 5] = ["sum", "mean", "prod", "min", "max"];

/// A call in which each length is given or can be inferred.
pub struct Call {
    pub tensor: Vec<TokenTree>,
    pub pattern: ParsedPattern,
    /// The string that the pattern came from.
    pub literal: TokenTree,
    /// The names of the result's axes, each with its position on the right side.
    pub names: Vec<(usize, Ident)>,
    /// The function that does the work, and the token that errors about the element type go to.
    pub function: (&'static str, TokenTree),
    /// The positions of axes with their lengths: the anonymous ones, then the others as written.
    pub sizes: Vec<(usize, Numeral)>,
}

impl Call {
    /// The length of an axis, if it is given.
    pub fn size(&self, part: Factor) -> Option<&Numeral> {
        let given = self
            .sizes
            .iter()
            .find(|(axis, _)| Factor::Axis(*axis) == part);
        given.map(|(_, size)| size)
    }
}

pub fn parse(input: &MacroInput, operation: Operation) -> Result<Call> {
    let items = input.items()?;
    let [tensor, literal, rest @ ..] = &items[..] else {
        let message = "expected a tensor and a pattern, as in `x, \"h w -> w h\"`";
        return Err(Error::new(Span::call_site(), message));
    };
    let pattern = pattern::parse(&string(literal, "h w -> w h")?, operation)
        .map_err(|why| error(literal, why))?;
    let (function, rest) = match (operation, rest) {
        (Operation::Rearrange, _) => (("rearrange", tensor[0].clone()), rest),
        (Operation::Repeat, _) => (("repeat", tensor[0].clone()), rest),
        (Operation::Reduce, [name, rest @ ..]) => ((reduction(name)?, name[0].clone()), rest),
        (Operation::Reduce, []) => return Err(no_reduction(literal)),
    };
    let mut call = Call {
        tensor: tensor.clone(),
        sizes: anonymous_sizes(&pattern, &literal[0]),
        names: axis_names(&pattern.names, literal)?,
        pattern,
        literal: literal[0].clone(),
        function,
    };
    for item in rest {
        call.sizes.push(size(item, &call)?);
    }
    let is_given = |axis| call.size(Factor::Axis(axis)).is_some();
    call.pattern
        .check_sizes(is_given)
        .map_err(|why| error(literal, why))?;
    check_divisors(&call).map(|()| call)
}

pub fn string(tokens: &[TokenTree], example: &str) -> Result<String> {
    if let [TokenTree::Literal(literal)] = tokens
        && let Lit::Str(string) = Lit::new(literal.clone())
    {
        return Ok(string.value());
    }
    Err(error(
        tokens,
        format!("expected the pattern as a string literal, as in {example:?}"),
    ))
}

/// The names as identifiers that resolve where the pattern was written.
pub fn axis_names(names: &[(usize, String)], literal: &[TokenTree]) -> Result<Vec<(usize, Ident)>> {
    let identifier = |(place, name): &(usize, String)| {
        let message = || {
            format!(
                "`{name}:` is not the name of an axis: write one from `axis_names!`, as in `Head: h`"
            )
        };
        let mut name: Ident = syn::parse_str(name).map_err(|_| error(literal, message()))?;
        name.set_span(literal[0].span());
        Ok((*place, name))
    };
    names.iter().map(identifier).collect()
}

fn reduction(tokens: &[TokenTree]) -> Result<&'static str> {
    let known = REDUCTIONS.into_iter().find(|name| is(tokens, name));
    known.ok_or_else(|| no_reduction(tokens))
}

fn no_reduction(tokens: &[TokenTree]) -> Error {
    error(
        tokens,
        "expected `sum`, `mean`, `prod`, `min` or `max` after the pattern, with no quotes",
    )
}

fn anonymous_sizes(pattern: &ParsedPattern, literal: &TokenTree) -> Vec<(usize, Numeral)> {
    let size = |(position, axis): (usize, &AxisLabel)| match *axis {
        AxisLabel::Named(_) => None,
        AxisLabel::Anonymous(length) => {
            let (tokens, literal) = (vec![literal.clone()], Some(length.into()));
            Some((position, Numeral { tokens, literal }))
        }
    };
    pattern.axes.iter().enumerate().filter_map(size).collect()
}

/// `name = value`.
fn size(tokens: &[TokenTree], call: &Call) -> Result<(usize, Numeral)> {
    let at = tokens.len().min(2);
    let (name, value) = (crate::tokens::unwrap(&tokens[..1]), &tokens[at..]);
    if !matches!(name[..], [TokenTree::Ident(_)])
        || !starts_with(&tokens[1..], "=")
        || value.is_empty()
    {
        return Err(error(
            tokens,
            "expected the size of an axis, as in `p = 16`",
        ));
    }
    let written = text(&name);
    let written = written.trim_start_matches("r#");
    let Some(axis) = call.pattern.find(written) else {
        return Err(error(&name, format!("the pattern has no axis `{written}`")));
    };
    if call.size(Factor::Axis(axis)).is_some() {
        return Err(error(
            &name,
            format!("the size of `{written}` is given twice"),
        ));
    }
    let size = Numeral::parse(value)?;
    size.check_length(&format!("the size of `{written}`"))?;
    Ok((axis, size))
}

/// Refuses a size of 0 beside a part with no size, whose length would be a division by 0.
fn check_divisors(call: &Call) -> Result<()> {
    for group in call
        .pattern
        .left
        .chunks(1)
        .filter(|group| group[0] != Term::Ellipsis)
    {
        let open = parts(group).find(|&part| call.size(part).is_none());
        let zero = parts(group).find_map(|part| {
            Some((
                part,
                call.size(part).filter(|size| size.literal == Some(0))?,
            ))
        });
        if let (Some(open), Some((zero, size))) = (open, zero) {
            let [open, zero] = [open, zero].map(|part| call.pattern.spelling(part));
            return Err(error(
                &size.tokens,
                format!("the size of `{open}` cannot be inferred when `{zero}` is 0"),
            ));
        }
    }
    Ok(())
}
