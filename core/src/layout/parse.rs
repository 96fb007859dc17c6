//! Slices from text, in either spelling of `t!`.

use super::{Item, Slice, Span};
use crate::Error;
use crate::shape::{DynRank, FAR};
use core::str::FromStr;

/// Parses the items of [`t!`](crate::t), with decimal integers for values. The empty text and
/// Python's `()` have no items. An [`Error::Syntax`] gives the position of a mistake.
impl FromStr for Slice<DynRank, DynRank> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (mut parser, mut slice) = (Parser::new(text), Self::empty());
        if parser.eat("()") {
            return parser.finish(slice, "the end of the text");
        }
        while !parser.rest.is_empty() {
            if slice.has_ellipsis() && parser.rest.starts_with("...") {
                return Err(parser.expected("at most one `...`"));
            }
            slice.push(parser.item()?);
            if !parser.eat(",") {
                break;
            }
        }
        parser.finish(slice, "`,` or the end of the text")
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

struct Parser<'a> {
    len: usize,
    /// Never starts with white space.
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            len: text.len(),
            rest: text.trim_start(),
        }
    }

    fn expected(&self, expected: &'static str) -> Error {
        let position = self.len - self.rest.len();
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

    fn item(&mut self) -> Result<Item, Error> {
        if self.eat("...") {
            return Ok(Item::Ellipsis);
        } else if self.eat("None") {
            return Ok(Item::NewAxis);
        }
        let start = self.optional_integer()?;
        let span = if start.is_some() && self.eat("..+") {
            Span::window(start.unwrap_or(0), self.integer()?)
        } else if self.eat("..") {
            let inclusive = self.eat("=");
            let end = if inclusive {
                Some(self.integer()?)
            } else {
                self.optional_integer()?
            };
            let step = if self.eat(";") {
                Some(self.step()?)
            } else {
                None
            };
            Span::between(
                start.unwrap_or(0),
                end.unwrap_or(-1),
                inclusive || end.is_none(),
                step.unwrap_or(1),
            )
        } else if self.eat(":") {
            let end = self.optional_integer()?;
            let step = if self.eat(":") && self.at_integer() {
                self.step()?
            } else {
                1
            };
            Span::numpy(start, end, step)
        } else {
            return start
                .map(Item::Index)
                .ok_or_else(|| self.expected("an index, a range, `...` or `None`"));
        };
        Ok(Item::Span(span))
    }

    fn at_integer(&self) -> bool {
        self.rest
            .starts_with(|c: char| c == '-' || c.is_ascii_digit())
    }

    fn optional_integer(&mut self) -> Result<Option<i128>, Error> {
        self.at_integer().then(|| self.integer()).transpose()
    }

    fn step(&mut self) -> Result<i128, Error> {
        let if_zero = self.expected("a step other than 0");
        self.integer()
            .and_then(|step| if step == 0 { Err(if_zero) } else { Ok(step) })
    }

    fn integer(&mut self) -> Result<i128, Error> {
        let sign = if self.eat("-") { -1 } else { 1 };
        let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &self.rest[..self.rest.len() - rest.len()];
        if digits.is_empty() {
            return Err(self.expected("an integer"));
        }
        self.rest = rest.trim_start();
        // Python's integers have no limit, and a huge bound clamps like any other.
        Ok(sign * digits.parse().map_or(FAR, |value: i128| value.min(FAR)))
    }
}
