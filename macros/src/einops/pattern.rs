//! The grammar of an einops pattern, and the rules that need no shape.
//!
//! This file uses nothing but `std`, so that a fuzzer can include it.

/// The most axes that a view can have.
pub const MOST_AXES: usize = 16;

/// What a pattern may do besides moving axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Rearrange,
    /// Adds axes.
    Repeat,
    /// Takes axes away.
    Reduce,
}

/// An axis that is not split any further.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AxisLabel {
    Named(String),
    /// A length above 1. It is never the same axis as another.
    Anonymous(i64),
}

/// One entry of a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factor {
    /// A position in [`ParsedPattern::axes`].
    Axis(usize),
    /// `...` in parentheses.
    Ellipsis,
}

/// One entry of a side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    /// One axis of a tensor, as the product of these parts. `1` and `()` have none.
    Product(Vec<Factor>),
    /// `...` on its own.
    Ellipsis,
}

/// A pattern that obeys the rules of its operation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParsedPattern {
    /// The axes, in the order in which they are first written.
    pub axes: Vec<AxisLabel>,
    pub left: Vec<Term>,
    pub right: Vec<Term>,
    /// The names that the result's axes get, each with its position in `right`.
    pub names: Vec<(usize, String)>,
}

/// Parses `text`, or says what is wrong with it.
pub fn parse(text: &str, operation: Operation) -> Result<ParsedPattern, String> {
    let sides = text.split_once("->");
    let Some((left, right)) = sides.filter(|(_, right)| !right.contains("->")) else {
        return Err("a pattern has exactly one `->`, as in \"h w -> w h\"".into());
    };
    let mut axes = Vec::new();
    refuse_axis_names(left)?;
    let (left, _) = side(left, "left", &mut axes)?;
    let (right, names) = side(right, "right", &mut axes)?;
    check_axis_names(&names, |place| {
        matches!(right.get(place), Some(Term::Product(_)))
    })?;
    let pattern = ParsedPattern {
        axes,
        left,
        right,
        names,
    };
    pattern.check_sides(operation).map(|()| pattern)
}

/// The parts of a side, in order.
pub fn parts(side: &[Term]) -> impl Iterator<Item = Factor> {
    side.iter().flat_map(|group| match group {
        Term::Product(parts) => parts.clone(),
        Term::Ellipsis => vec![Factor::Ellipsis],
    })
}

/// The terms of a side, and each `Name:` with the position of the term after it.
type Side = (Vec<Term>, Vec<(usize, String)>);

fn side(text: &str, which: &str, axes: &mut Vec<AxisLabel>) -> Result<Side, String> {
    let mut names = Vec::new();
    let (mut groups, mut open, mut seen) = (Vec::new(), None::<Vec<Factor>>, Vec::new());
    let spaced = text
        .replace('(', " ( ")
        .replace(')', " ) ")
        .replace(':', ": ");
    for word in spaced.split(' ').filter(|word| !word.is_empty()) {
        match word {
            "(" if open.is_some() => {
                return Err(format!(
                    "a group cannot hold another: there is a `(` inside `(..)` on the {which} side"
                ));
            }
            "(" => open = Some(Vec::new()),
            ")" => match open.take() {
                Some(parts) => groups.push(Term::Product(parts)),
                None => return Err(format!("a `)` on the {which} side has no `(` before it")),
            },
            _ if word.ends_with(':') && open.is_some() => {
                return Err(format!(
                    "`{word}` names a whole axis, so it stands before the `(`"
                ));
            }
            _ if word.ends_with(':') => names.push((groups.len(), word.replace(':', ""))),
            _ => {
                let part = part(word, axes)?;
                if part.is_some_and(|part| seen.contains(&part)) {
                    return Err(format!("`{word}` appears twice on the {which} side"));
                }
                seen.extend(part);
                match (&mut open, part) {
                    (Some(parts), _) => parts.extend(part),
                    (None, Some(Factor::Ellipsis)) => groups.push(Term::Ellipsis),
                    (None, _) => groups.push(Term::Product(Vec::from_iter(part))),
                }
            }
        }
        let fixed = groups.iter().filter(|group| **group != Term::Ellipsis);
        if axes.len().max(fixed.count()) > MOST_AXES {
            return Err(format!(
                "a pattern has at most {MOST_AXES} axes, and `{word}` on the {which} side is one more"
            ));
        }
    }
    match open {
        Some(_) => Err(format!("a `(` on the {which} side is never closed")),
        None => Ok((groups, names)),
    }
}

/// Refuses a `Name:` on the left side of a pattern.
pub fn refuse_axis_names(left: &str) -> Result<(), String> {
    let rule = "a name such as `Head:` stands on the right side, before the axis that gets it";
    match left.contains(':') {
        true => Err(rule.into()),
        false => Ok(()),
    }
}

/// Checks that each name stands before one axis, and is used once. `is_axis` takes a position.
pub fn check_axis_names(
    names: &[(usize, String)],
    is_axis: impl Fn(usize) -> bool,
) -> Result<(), String> {
    for (number, (place, name)) in names.iter().enumerate() {
        let later = &names[number + 1..];
        if !is_axis(*place) || later.iter().any(|(other, _)| other == place) {
            return Err(format!(
                "`{name}:` must stand before one axis, as in `Head: h`"
            ));
        } else if later.iter().any(|(_, other)| other == name) {
            return Err(format!("the name `{name}` is on two axes of the result"));
        }
    }
    Ok(())
}

/// The factor that `word` spells, or `None` for `1`. An axis that is new is added to `axes`.
fn part(word: &str, axes: &mut Vec<AxisLabel>) -> Result<Option<Factor>, String> {
    if word == "..." {
        return Ok(Some(Factor::Ellipsis));
    }
    let axis = if word.bytes().all(|byte| byte.is_ascii_digit()) {
        match word.parse() {
            Ok(1) => return Ok(None),
            Ok(length @ 2..) => AxisLabel::Anonymous(length),
            _ => {
                return Err(format!(
                    "a length in a pattern is from 1 to {}, and this is {word}",
                    i64::MAX
                ));
            }
        }
    } else {
        check_name(word)?;
        AxisLabel::Named(word.into())
    };
    let same = |other: &AxisLabel| matches!(other, AxisLabel::Named(_)) && *other == axis;
    let position = axes.iter().position(same).unwrap_or(axes.len());
    if position == axes.len() {
        axes.push(axis);
    }
    Ok(Some(Factor::Axis(position)))
}

pub fn check_name(word: &str) -> Result<(), String> {
    let rule = match word.chars().find(|&c| !c.is_alphanumeric() && c != '_') {
        Some('.') => "dots stand only in `...`, with a space on each side".into(),
        Some(c) => format!("it holds {c:?}, and axes are separated by spaces alone"),
        None if !word.starts_with(char::is_alphabetic) => "a name starts with a letter".into(),
        None if word.ends_with('_') => "a name does not end with `_`".into(),
        None => return Ok(()),
    };
    Err(format!("`{}` is not an axis: {rule}", word.escape_debug()))
}

impl ParsedPattern {
    /// The position of the axis called `name`.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.axes
            .iter()
            .position(|axis| matches!(axis, AxisLabel::Named(own) if own == name))
    }

    /// A part as it is written.
    pub fn spelling(&self, part: Factor) -> String {
        match part {
            Factor::Ellipsis => "...".into(),
            Factor::Axis(position) => match &self.axes[position] {
                AxisLabel::Named(name) => name.clone(),
                AxisLabel::Anonymous(length) => length.to_string(),
            },
        }
    }

    /// Checks that each length is given or follows from the input. `is_given` takes a position.
    pub fn check_sizes(&self, is_given: impl Fn(usize) -> bool) -> Result<(), String> {
        let is_open =
            |part: &Factor| matches!(*part, Factor::Axis(position) if !is_given(position));
        for group in self.left.chunks(1) {
            let mut open = parts(group).filter(is_open).map(|part| self.spelling(part));
            if let (Some(first), Some(second)) = (open.next(), open.next()) {
                return Err(format!(
                    "the sizes of `{first}` and `{second}` cannot both be inferred: give one, as in `{second} = 2`"
                ));
            }
        }
        match only_in(&self.right, &self.left)
            .find(is_open)
            .map(|part| self.spelling(part))
        {
            Some(name) => Err(format!(
                "the new axis `{name}` has no size: give one, as in `{name} = 2`"
            )),
            None => Ok(()),
        }
    }

    fn check_sides(&self, operation: Operation) -> Result<(), String> {
        let has_ellipsis = |side| parts(side).any(|part| part == Factor::Ellipsis);
        if !self.left.contains(&Term::Ellipsis) {
            if has_ellipsis(&self.left) {
                return Err("`...` cannot be in a group on the left side".into());
            } else if has_ellipsis(&self.right) {
                return Err("`...` is on the right side only".into());
            }
        }
        let lost = only_in(&self.left, &self.right).find(|_| operation != Operation::Reduce);
        let new = only_in(&self.right, &self.left).find(|_| operation != Operation::Repeat);
        let (part, which, advice) = match (lost, new) {
            (None, None) => return Ok(()),
            (Some(part), None) => (part, "left", "to take an axis away, use `reduce!`".into()),
            (None, Some(part)) => (part, "right", "to add an axis, use `repeat!`".into()),
            (Some(lost), Some(new)) => (
                lost,
                "left",
                format!("the right side has `{}` instead", self.spelling(new)),
            ),
        };
        let name = self.spelling(part);
        Err(match part {
            Factor::Axis(position) if matches!(self.axes[position], AxisLabel::Anonymous(_)) => {
                format!(
                    "the length `{name}` on the {which} side is an axis that the other side lacks: name it on both, and give its size, as in `n = {name}`"
                )
            }
            _ => format!("axis `{name}` is on the {which} side only: {advice}"),
        })
    }
}

fn only_in(side: &[Term], other: &[Term]) -> impl Iterator<Item = Factor> {
    parts(side).filter(move |&part| parts(other).all(|own| own != part))
}
