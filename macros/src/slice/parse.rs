//! The grammar of one item of `t![..]`, and the spelling that a malformed one probably meant.

use crate::number::Number;
use crate::tokens::{error, find, is, starts_with, text, unwrap};
use proc_macro2::TokenTree;
use syn::Result;

/// Any item but `...`.
pub enum Item {
    NewAxis,
    /// An index, or an expression that holds a range.
    Value(Number),
    /// `expression;step`.
    Stepped {
        range: Number,
        step: Number,
    },
    /// `a..b;step` or `a..=b;step`.
    Rust {
        parts: Parts,
        inclusive: bool,
    },
    /// `a:b:c`, or a lone `:`.
    NumPy(Parts),
    /// `a..+n`.
    Window {
        start: Number,
        len: Number,
    },
}

pub struct Parts {
    pub start: Option<Number>,
    pub end: Option<Number>,
    pub step: Option<Number>,
}

pub fn item(tokens: &[TokenTree]) -> Result<Item> {
    if is(tokens, "None") {
        return Ok(Item::NewAxis);
    }
    reject_other_languages(tokens)?;
    let (body, step) = match find(tokens, ";") {
        Some(at) => (unwrap(&tokens[..at]), Some(&tokens[at..])),
        None => (tokens.to_vec(), None),
    };
    match (find(&body, ".."), find(&body, ":"), step) {
        (Some(dots), Some(colon), _) if dots < colon => {
            let (range, step) = (
                text(&body[..colon]),
                text(&body[colon + 1..]).replace(':', ""),
            );
            Err(error(
                tokens,
                format!("a Rust range takes its step after `;`: write `{range};{step}`"),
            ))
        }
        (Some(_), Some(_), _) => Err(error(
            tokens,
            "this mixes two spellings: write `a..b;step` or `a:b:step`",
        )),
        (Some(dots), None, _) => rust_range(&body, dots, step),
        (None, Some(colon), Some(step)) => {
            let colons = if find(&body[colon + 1..], ":").is_some() {
                ""
            } else {
                ":"
            };
            let meant = format!("{}{colons}{}", text(&body), text(&step[1..]));
            Err(error(
                step,
                format!("a NumPy slice takes its step after a second `:`: write `{meant}`"),
            ))
        }
        (None, Some(colon), None) => numpy_slice(&body, colon),
        (None, None, Some(step)) => stepped_value(&body, step),
        (None, None, None) => Number::parse(&body).map(Item::Value),
    }
}

fn reject_other_languages(tokens: &[TokenTree]) -> Result<()> {
    let message = match text(tokens).as_str() {
        "_" | "*" => "write `..` or `:` for a whole axis".into(),
        "NewAxis" | "newaxis" | "np.newaxis" | "none" => "write `None` for a new axis".into(),
        "Ellipsis" => "write `...` for the axes in between".into(),
        _ => match find(tokens, "...") {
            Some(at) if starts_with(&tokens[at + 3..], ".") => {
                "too many dots: write `..` for one whole axis, or `...` for several".into()
            }
            Some(at) => {
                let (start, end) = (text(&tokens[..at]), text(&tokens[at + 3..]));
                format!(
                    "`...` stands alone: for a range write `{start}..{end}`, and between items put a comma"
                )
            }
            None => return Ok(()),
        },
    };
    Err(error(
        tokens,
        format!("`{}` is not an item of `t!`: {message}", text(tokens)),
    ))
}

/// `step` starts with its `;`.
fn rust_step(step: &[TokenTree]) -> Result<Number> {
    if let Some(at) = find(&step[1..], ";") {
        return Err(error(
            &step[at + 1..],
            "a range has one step, and items are separated by `,`",
        ));
    } else if find(step, "..").or(find(step, ":")).is_some() {
        return Err(error(
            &step[..1],
            "items are separated by `,`, and `;` comes before a step",
        ));
    }
    let missing = || error(step, "expected a step after `;`, as in `..;2`");
    nonzero(Number::optional(&step[1..])?.ok_or_else(missing)?)
}

fn nonzero(step: Number) -> Result<Number> {
    if step.literal == Some(0) {
        return Err(error(
            &step.tokens,
            "a step cannot be 0: write 1 for every position, or -1 to reverse",
        ));
    }
    Ok(step)
}

fn rust_range(body: &[TokenTree], dots: usize, step: Option<&[TokenTree]>) -> Result<Item> {
    let (before, after) = (&body[..dots], &body[dots + 2..]);
    if let Some(at) = find(after, "..") {
        let meant = format!(
            "{};{}",
            text(&body[..dots + 2 + at]),
            text(&after[at + 2..])
        );
        return Err(error(
            &after[at..],
            format!("a range has one `..`, and takes its step after `;`: write `{meant}`"),
        ));
    }
    let start = Number::optional(before)?;
    if starts_with(after, "+") {
        return window(body, start, &after[1..], step);
    }
    let inclusive = starts_with(after, "=");
    let end = Number::optional(&after[usize::from(inclusive)..])?;
    if inclusive && end.is_none() {
        return Err(error(
            body,
            format!(
                "`..=` needs an end: write `{}..` to run to the end of the axis",
                text(before)
            ),
        ));
    }
    let step = step.map(rust_step).transpose()?;
    Ok(Item::Rust {
        parts: Parts { start, end, step },
        inclusive,
    })
}

fn window(
    body: &[TokenTree],
    start: Option<Number>,
    len: &[TokenTree],
    step: Option<&[TokenTree]>,
) -> Result<Item> {
    if let Some(step) = step {
        return Err(error(
            step,
            "`a..+n` takes no step: write `a..b;step`, or slice the window again",
        ));
    }
    let no_len = || {
        error(
            body,
            format!("expected a length after `..+`, as in `{}8`", text(body)),
        )
    };
    let len = Number::optional(len)?.ok_or_else(no_len)?;
    let start = start.ok_or_else(|| {
        error(
            body,
            format!("`..+` needs a start: write `0{}`", text(body)),
        )
    })?;
    len.check_length("the length of a window")?;
    Ok(Item::Window { start, len })
}

fn numpy_slice(body: &[TokenTree], colon: usize) -> Result<Item> {
    let (start, rest) = (&body[..colon], &body[colon + 1..]);
    let (end, step) = find(rest, ":").map_or((rest, &[][..]), |at| (&rest[..at], &rest[at + 1..]));
    if let Some(at) = find(step, ":") {
        return Err(error(
            &step[at..],
            "a NumPy slice has at most two colons, as in `a:b:step`, and items are separated by `,`",
        ));
    } else if starts_with(end, "+") {
        return Err(error(
            body,
            format!(
                "a window is a Rust range: write `{}..{}`",
                text(start),
                text(end)
            ),
        ));
    }
    // Python's `None` leaves a part out.
    let part = |tokens| {
        if is(tokens, "None") {
            Ok(None)
        } else {
            Number::optional(tokens)
        }
    };
    let (start, end, step) = (
        part(start)?,
        part(end)?,
        part(step)?.map(nonzero).transpose()?,
    );
    Ok(Item::NumPy(Parts { start, end, step }))
}

fn stepped_value(body: &[TokenTree], step: &[TokenTree]) -> Result<Item> {
    let (range, number) = (Number::optional(body)?, rust_step(step)?);
    match range {
        Some(range) if range.literal.is_none() => Ok(Item::Stepped {
            range,
            step: number,
        }),
        _ => {
            let (start, size) = (text(body), text(&number.tokens));
            Err(error(
                step,
                format!(
                    "only a range takes a step: write `{start}..;{size}`, or put `,` between two items"
                ),
            ))
        }
    }
}
