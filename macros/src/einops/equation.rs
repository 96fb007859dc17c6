//! The grammar of the pattern of an `einsum!`.
//!
//! This file uses nothing but `std` and its neighbour `pattern`, so that a fuzzer can include it.

use super::pattern::{Factor, MOST_AXES, check_axis_names, check_name, refuse_axis_names};

/// The most operands of one `einsum!`.
pub const MOST_OPERANDS: usize = 4;

/// A pattern in which each axis of the result comes from an operand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Equation {
    /// How the axes are written, in the order in which they first appear.
    pub axes: Vec<String>,
    pub operands: Vec<Vec<Factor>>,
    pub result: Vec<Factor>,
    /// The names that the result's axes get, each with its position in `result`.
    pub names: Vec<(usize, String)>,
}

/// Parses `text`, or says what is wrong with it.
pub fn parse(text: &str) -> Result<Equation, String> {
    let sides = text.split_once("->");
    let Some((left, right)) = sides.filter(|(_, right)| !right.contains("->")) else {
        return Err("a pattern has exactly one `->`, as in \"i j, j k -> i k\"".into());
    };
    let count = left.split(',').count();
    if count > MOST_OPERANDS {
        return Err(format!(
            "`einsum!` takes at most {MOST_OPERANDS} operands, and this pattern has {count}"
        ));
    }
    refuse_axis_names(left)?;
    let mut axes = Vec::new();
    let operands = left.split(',').map(|operand| term(operand, &mut axes));
    let operands = operands.collect::<Result<Vec<_>, _>>()?;
    let known = axes.len();
    let (right, names) = take_names(right);
    let result = term(&right, &mut axes)?;
    check_axis_names(&names, |place| {
        matches!(result.get(place), Some(Factor::Axis(_)))
    })?;
    if let Some(new) = axes.get(known) {
        let is_letters = new.chars().all(|letter| left.contains(letter));
        let advice = if is_letters {
            ": axes are separated by spaces, as in \"i j, j k -> i k\""
        } else {
            ""
        };
        return Err(format!(
            "axis `{new}` of the result is in no operand{advice}"
        ));
    }
    for (place, &factor) in result.iter().enumerate() {
        match factor {
            Factor::Axis(axis) if result[..place].contains(&factor) => {
                return Err(format!("axis `{}` appears twice in the result", axes[axis]));
            }
            Factor::Ellipsis if !operands.iter().any(|operand| operand.contains(&factor)) => {
                return Err("`...` is in the result, and in no operand".into());
            }
            _ => {}
        }
    }
    Ok(Equation {
        axes,
        operands,
        result,
        names,
    })
}

/// `text` without each `Name:`, and those names with the position of the word after each.
fn take_names(text: &str) -> (String, Vec<(usize, String)>) {
    let (spaced, mut words, mut names) = (text.replace(':', ": "), Vec::new(), Vec::new());
    for word in spaced.split_whitespace() {
        match word.strip_suffix(':') {
            Some(name) => names.push((words.len(), name.to_owned())),
            None => words.push(word),
        }
    }
    (words.join(" "), names)
}

/// The axes of one operand or of the result. An axis that is new is added to `axes`.
fn term(text: &str, axes: &mut Vec<String>) -> Result<Vec<Factor>, String> {
    if text.contains(['(', ')']) {
        return Err(
            "`einsum!` takes no groups: split or merge axes with `rearrange!` or `split_axis`"
                .into(),
        );
    }
    let mut factors = Vec::new();
    for word in text.split_whitespace() {
        if word == "..." {
            if factors.contains(&Factor::Ellipsis) {
                return Err(format!("`...` appears twice in `{}`", text.trim()));
            }
            factors.push(Factor::Ellipsis);
            continue;
        }
        check_name(word)?;
        let axis = axes
            .iter()
            .position(|axis| axis == word)
            .unwrap_or(axes.len());
        if axis == axes.len() {
            axes.push(word.into());
        }
        factors.push(Factor::Axis(axis));
        let named = factors.iter().filter(|&&factor| factor != Factor::Ellipsis);
        if axes.len().max(named.count()) > MOST_AXES {
            return Err(format!(
                "a pattern has at most {MOST_AXES} axes, and `{word}` is one more"
            ));
        }
    }
    Ok(factors)
}
