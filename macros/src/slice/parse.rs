//! Parses one item of `t![..]`. For a malformed item, the error suggests what was probably meant.

use crate::number::Numeral;
use crate::tokens::{error, find, is, starts_with, text, unwrap};
use proc_macro2::TokenTree;
use syn::Result;

/// Any item but `...`.
pub enum SliceItem {
    NewAxis,
    /// An index, or an expression that holds a range.
    Value(Numeral),
    /// `expression;step`.
    Stepped {
        range: Numeral,
        step: Numeral,
    },
    /// `a..b;step` or `a..=b;step`.
    Rust {
        parts: RangeParts,
        inclusive: bool,
    },
    /// `a:b:c`, or a lone `:`.
    NumPy(RangeParts),
    /// `a..+n`.
    Window {
        start: Numeral,
        len: Numeral,
    },
}

pub struct RangeParts {
    pub start: Option<Numeral>,
    pub end: Option<Numeral>,
    pub step: Option<Numeral>,
}

pub fn item(tokens: &[TokenTree]) -> Result<SliceItem> {
    if is(tokens, "None") {
        return Ok(SliceItem::NewAxis);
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
        (None, None, None) => Numeral::parse(&body).map(SliceItem::Value),
    }
}

/// Recognizes spellings from Python, ndarray and elsewhere that `t!` does not have, and says what
/// to write instead.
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

/// The tokens of `step` include the `;` before it.
fn rust_step(step: &[TokenTree]) -> Result<Numeral> {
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
    nonzero(Numeral::optional(&step[1..])?.ok_or_else(missing)?)
}

fn nonzero(step: Numeral) -> Result<Numeral> {
    if step.literal == Some(0) {
        return Err(error(
            &step.tokens,
            "a step cannot be 0: write 1 for every position, or -1 to reverse",
        ));
    }
    Ok(step)
}

fn rust_range(body: &[TokenTree], dots: usize, step: Option<&[TokenTree]>) -> Result<SliceItem> {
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
    let start = Numeral::optional(before)?;
    if starts_with(after, "+") {
        return window(body, start, &after[1..], step);
    }
    let inclusive = starts_with(after, "=");
    let end = Numeral::optional(&after[usize::from(inclusive)..])?;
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
    Ok(SliceItem::Rust {
        parts: RangeParts { start, end, step },
        inclusive,
    })
}

fn window(
    body: &[TokenTree],
    start: Option<Numeral>,
    len: &[TokenTree],
    step: Option<&[TokenTree]>,
) -> Result<SliceItem> {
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
    let len = Numeral::optional(len)?.ok_or_else(no_len)?;
    let start = start.ok_or_else(|| {
        error(
            body,
            format!("`..+` needs a start: write `0{}`", text(body)),
        )
    })?;
    len.check_length("the length of a window")?;
    Ok(SliceItem::Window { start, len })
}

fn numpy_slice(body: &[TokenTree], colon: usize) -> Result<SliceItem> {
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
            Numeral::optional(tokens)
        }
    };
    let (start, end, step) = (
        part(start)?,
        part(end)?,
        part(step)?.map(nonzero).transpose()?,
    );
    Ok(SliceItem::NumPy(RangeParts { start, end, step }))
}

fn stepped_value(body: &[TokenTree], step: &[TokenTree]) -> Result<SliceItem> {
    let (range, number) = (Numeral::optional(body)?, rust_step(step)?);
    match range {
        Some(range) if range.literal.is_none() => Ok(SliceItem::Stepped {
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
