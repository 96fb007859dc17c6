//! Slices from text, in either spelling of `t!` or as Python writes them.

use super::{Item, Slice, Span};
use crate::Error;
use crate::shape::{DynRank, FAR};
use alloc::format;
use core::str::FromStr;

/// Parses the items of [`t!`](crate::t), with integers for values. The empty text has no items.
///
/// Python's spellings are read too: brackets or parentheses around the items, `np.s_[..]`,
/// `np.newaxis`, `Ellipsis`, `slice(a, b, c)`, `None` for a part of a slice, and integers such as
/// `+1`, `1_000` and `0x10`.
///
/// An [`Error::Syntax`] gives the position of a mistake. It quotes it too.
impl FromStr for Slice<DynRank, DynRank> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (mut parser, mut slice) = (Parser::new(text), Self::empty());
        let is_indexed = parser.eat_numpy_name("s_") || parser.eat_numpy_name("index_exp");
        let (closing, expected) = if parser.eat("[") {
            ("]", "`,` or `]`")
        } else if is_indexed {
            return Err(parser.expected("`[`"));
        } else if parser.opens_tuple() && parser.eat("(") {
            (")", "`,` or `)`")
        } else {
            ("", "`,` or the end of the text")
        };
        while !parser.rest.is_empty() && (closing.is_empty() || !parser.rest.starts_with(closing)) {
            let before = parser;
            let item = parser.item()?;
            if item == Item::Ellipsis && slice.takes.has_ellipsis() {
                return Err(before.expected("at most one `...`"));
            }
            slice.takes.push(item);
            if !parser.eat(",") {
                break;
            }
        }
        if closing.is_empty() {
            return parser.finish(slice, expected);
        }
        parser.require(closing, expected)?;
        parser.finish(slice, "the end of the text")
    }
}

/// Parses one item of [`t!`](crate::t), as [`Slice`] does.
impl FromStr for Item {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut parser = Parser::new(text);
        let item = parser.item()?;
        parser.finish(item, "the end of the text")
    }
}

/// A place in the text. To look ahead, use a copy.
#[derive(Clone, Copy)]
struct Parser<'a> {
    text: &'a str,
    /// What is left to read. It never starts with white space.
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        let rest = text.trim_start();
        Self { text, rest }
    }

    /// The error for a place at which `expected` does not follow. It quotes what does.
    fn expected(&self, expected: &'static str) -> Error {
        /// The most bytes to quote on each side of the place.
        const REACH: usize = 40;
        let (text, position) = (self.text, self.text.len() - self.rest.len());
        let before = &text[text.ceil_char_boundary(position.saturating_sub(REACH))..position];
        let after = &text[position..text.floor_char_boundary(position + REACH)];
        let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
        let found = match after.chars().next() {
            Some(first) if !in_word(first) => &after[..first.len_utf8()],
            _ => after.split(|c| !in_word(c)).next().unwrap_or_default(),
        };
        let expected = match found {
            "" => format!("{expected} after `{before}`"),
            _ if before.is_empty() && found == after => format!("{expected}, found `{found}`"),
            _ => format!("{expected}, found `{found}` in `{before}{after}`"),
        };
        Error::Syntax {
            op: "parse slice",
            position,
            expected,
        }
    }

    fn finish<T>(&self, value: T, expected: &'static str) -> Result<T, Error> {
        if self.rest.is_empty() {
            Ok(value)
        } else {
            Err(self.expected(expected))
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        let rest = self.rest.strip_prefix(token);
        self.rest = rest.map_or(self.rest, str::trim_start);
        rest.is_some()
    }

    fn require(&mut self, token: &str, expected: &'static str) -> Result<(), Error> {
        let found = self.eat(token).then_some(());
        found.ok_or_else(|| self.expected(expected))
    }

    /// The letters, digits and underscores that come next.
    fn word(&self) -> &'a str {
        let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        &self.rest[..self.rest.find(|c| !in_word(c)).unwrap_or(self.rest.len())]
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.word() == word && self.eat(word)
    }

    /// Reads a name from NumPy, with or without its module.
    fn eat_numpy_name(&mut self, name: &str) -> bool {
        let mut ahead = *self;
        _ = ahead.eat("np.") || ahead.eat("numpy.");
        let found = ahead.eat_word(name);
        if found {
            *self = ahead;
        }
        found
    }

    fn eat_none(&mut self) -> bool {
        self.eat_word("None") || self.eat_numpy_name("newaxis")
    }

    /// Whether a `(` here surrounds all the items, and not just the first integer, as in `(-1):`.
    fn opens_tuple(&self) -> bool {
        let mut ahead = *self;
        ahead.eat("(") && !(ahead.signed_integer().is_some() && ahead.eat(")"))
    }

    fn item(&mut self) -> Result<Item, Error> {
        if self.eat("...") || self.eat_word("Ellipsis") {
            return Ok(Item::Ellipsis);
        } else if self.eat_word("slice") {
            return self.slice_call().map(Item::Span);
        }
        let is_none = self.eat_none();
        if is_none && !self.rest.starts_with(':') {
            return Ok(Item::NewAxis);
        }
        let start = self.optional_integer()?;
        let span = if start.is_some() && self.eat("..+") {
            Span::window(start.unwrap_or(0), self.integer()?)
        } else if self.eat("..") {
            self.rust_range(start.unwrap_or(0))?
        } else if self.eat(":") {
            let end = self.python_bound()?;
            let step = self.eat(":").then(|| self.python_step());
            Span::numpy(start, end, step.unwrap_or(Ok(1))?)
        } else {
            return start
                .map(Item::Index)
                .ok_or_else(|| self.expected("an index, a range, `...` or `None`"));
        };
        Ok(Item::Span(span))
    }

    /// What follows the `..` of a Rust range.
    fn rust_range(&mut self, start: i128) -> Result<Span, Error> {
        if self.rest.starts_with('+') {
            return Err(self.expected("a window written as `start..+length`"));
        }
        let inclusive = self.eat("=");
        let end = if inclusive {
            Some(self.integer()?)
        } else {
            self.optional_integer()?
        };
        let step = if self.eat(";") { self.step()? } else { 1 };
        let inclusive = inclusive || end.is_none();
        Ok(Span::between(start, end.unwrap_or(-1), inclusive, step))
    }

    /// The arguments of Python's `slice`. A lone one is the end.
    fn slice_call(&mut self) -> Result<Span, Error> {
        self.require("(", "`(`")?;
        let (mut start, mut end, mut step) = (None, self.slice_argument()?, 1);
        if self.eat(",") && !self.rest.starts_with(')') {
            (start, end) = (end, self.slice_argument()?);
            if self.eat(",") {
                step = self.python_step()?;
            }
        }
        self.require(")", "`)`")?;
        Ok(Span::numpy(start, end, step))
    }

    fn slice_argument(&mut self) -> Result<Option<i128>, Error> {
        (!self.eat_none()).then(|| self.integer()).transpose()
    }

    fn python_bound(&mut self) -> Result<Option<i128>, Error> {
        if self.eat_none() {
            return Ok(None);
        }
        self.optional_integer()
    }

    fn python_step(&mut self) -> Result<i128, Error> {
        if self.eat_none() || !self.at_integer() {
            return Ok(1);
        }
        self.step()
    }

    fn at_integer(&self) -> bool {
        self.rest
            .starts_with(|c: char| matches!(c, '-' | '+' | '(' | '0'..='9'))
    }

    fn optional_integer(&mut self) -> Result<Option<i128>, Error> {
        self.at_integer().then(|| self.integer()).transpose()
    }

    fn step(&mut self) -> Result<i128, Error> {
        let before = *self;
        match self.integer()? {
            0 => Err(before.expected("a step other than 0")),
            step => Ok(step),
        }
    }

    /// An integer, which may stand in parentheses.
    fn integer(&mut self) -> Result<i128, Error> {
        let is_enclosed = self.eat("(");
        let value = self.signed_integer();
        let value = value.ok_or_else(|| self.expected("an integer"))?;
        if is_enclosed {
            self.require(")", "`)`")?;
        }
        Ok(value)
    }

    fn signed_integer(&mut self) -> Option<i128> {
        let sign = if self.eat("-") { -1 } else { 1 };
        _ = sign > 0 && self.eat("+");
        let word = self.word();
        let size = magnitude(word)?;
        self.eat(word);
        Some(sign * size)
    }
}

/// The value of a literal such as `12`, `1_000` or `0xff`. Python's integers have no limit, so a
/// huge one is cut to [`FAR`], and then clamps like any other bound.
fn magnitude(word: &str) -> Option<i128> {
    let (radix, digits) = match word.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ => (10, word),
    };
    if digits.is_empty() || word.starts_with('_') || word.ends_with('_') || word.contains("__") {
        return None;
    }
    let mut digits = digits.chars().filter(|&c| c != '_');
    digits.try_fold(0, |value, digit| {
        Some((value * i128::from(radix) + i128::from(digit.to_digit(radix)?)).min(FAR))
    })
}
