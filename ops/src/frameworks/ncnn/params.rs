//! The parameters of the layer, by id or from a line of a `.param` file.

use super::{OP, OPEN};
use crate::__ops::{errors, same_len};
use crate::Error;
use alloc::{format, string::String, vec::Vec};
use core::str::FromStr;

/// A `Crop` layer, made [from its parameters](Self::from_params) or parsed from its line in a
/// `.param` file.
///
/// | Id | w | h | d | c |
/// |---|---|---|---|---|
/// | Offset from the start | 0 | 1 | 13 | 2 |
/// | Size, or -233 for all that is left | 3 | 4 | 14 | 5 |
/// | Offset from the end | 6 | 7 | 15 | 8 |
///
/// Ids 9, 10 and 11 are the lists of starts, ends and axes. Ids 19 to 21 are expressions, which are
/// refused. As in ncnn, other ids below 32 are ignored, and a missing one is 0 or an empty list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Crop {
    /// This array and the next two are in the order c, d, h, w.
    pub(super) offsets: [i32; 4],
    pub(super) sizes: [i32; 4],
    pub(super) end_offsets: [i32; 4],
    pub(super) starts: Vec<i32>,
    pub(super) ends: Vec<i32>,
    pub(super) axes: Vec<i32>,
}

/// Where a layer takes its window from, and so which method applies it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Form {
    /// Offsets and sizes: [`Crop::apply`].
    Offsets,
    /// Starts, ends and axes, which override the other ids: [`Crop::apply`].
    Slices,
    /// No size is set, so the sizes are those of a second input: [`Crop::apply_reference`].
    Reference,
    /// No size is set and id 0 is -233, so a second input holds the window:
    /// [`Crop::apply_param_blob`].
    ParamBlob,
}

enum ParamSlot<'a> {
    One(&'a mut i32),
    List(&'a mut Vec<i32>),
    Ignored,
}

/// In a `.param` file, an array that starts with its length has the key `ARRAY - id`, such as
/// -23309 for id 9.
const ARRAY: i32 = -23300;

impl Crop {
    /// The layer with these pairs of an id and its value or values.
    ///
    /// ```
    /// use rankwise::{ncnn, prelude::*};
    ///
    /// let layer = ncnn::Crop::from_params([(0, [1]), (3, [-233]), (6, [1])])?;
    /// assert_eq!(layer.apply(&Tensor::from([1, 2, 3, 4]))?.to_vec(), [2, 3]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an id is out of range or an expression, or takes one value but is given several or none.
    pub fn from_params(
        params: impl IntoIterator<Item = (i32, impl AsRef<[i32]>)>,
    ) -> Result<Self, Error> {
        let mut layer = Self::default();
        params
            .into_iter()
            .try_for_each(|(id, values)| layer.set(id, values.as_ref()))?;
        Ok(layer)
    }

    /// Which of its four forms the layer has.
    #[inline]
    pub fn form(&self) -> Form {
        if !self.starts.is_empty() && !self.ends.is_empty() {
            Form::Slices
        } else if self.sizes != [0; 4] || self.end_offsets != [0; 4] {
            Form::Offsets
        } else if self.offsets[3] == OPEN {
            Form::ParamBlob
        } else {
            Form::Reference
        }
    }

    #[inline]
    fn slot(&mut self, id: i32) -> Result<ParamSlot<'_>, Error> {
        let (group, axis) = match id {
            0..=8 => (id / 3, [3, 2, 0][id as usize % 3]),
            13..=15 => (id - 13, 1),
            9 => return Ok(ParamSlot::List(&mut self.starts)),
            10 => return Ok(ParamSlot::List(&mut self.ends)),
            11 => return Ok(ParamSlot::List(&mut self.axes)),
            19..=21 => {
                let name = ["starts_expr", "ends_expr", "axes_expr"][id as usize - 19];
                return Err(invalid(format!(
                    "id {id} is `{name}`, and expressions are not supported"
                )));
            }
            ..0 | 32.. => return Err(invalid(format!("id {id} is not between 0 and 31"))),
            _ => return Ok(ParamSlot::Ignored),
        };
        let groups = [&mut self.offsets, &mut self.sizes, &mut self.end_offsets];
        Ok(ParamSlot::One(&mut groups[group as usize][axis]))
    }

    #[inline]
    fn set(&mut self, id: i32, values: &[i32]) -> Result<(), Error> {
        match (self.slot(id)?, values) {
            (ParamSlot::One(slot), &[value]) => *slot = value,
            (ParamSlot::One(_), _) => {
                return Err(invalid(format!(
                    "id {id} takes one value, found {}",
                    values.len()
                )));
            }
            (ParamSlot::List(slot), _) => *slot = values.to_vec(),
            (ParamSlot::Ignored, _) => {}
        }
        Ok(())
    }

    /// Sets one parameter from its text, which is `id=value`, `id=value,value` or
    /// `-233id=length,value,value`.
    #[inline]
    fn set_from_text(&mut self, word: &str) -> Result<(), Error> {
        let (key, text) = word.split_once('=').unwrap_or_default();
        let Ok(key) = key.parse::<i32>() else {
            return Err(invalid(format!("expected `id=value`, found `{word:.40}`")));
        };
        let id = if key <= ARRAY { ARRAY - key } else { key };
        let ignored = matches!(self.slot(id)?, ParamSlot::Ignored);
        let mut values = text.split_terminator(',');
        if key <= ARRAY {
            let (stated, found) = (values.next().unwrap_or_default(), values.clone().count());
            if stated.parse() != Ok(found) {
                return Err(invalid(format!(
                    "the array of id {id} states the length `{stated:.40}`, and has {found} values"
                )));
            }
        }
        if ignored {
            return Ok(());
        }
        // If a float is written where an integer belongs, ncnn reads its bits as an integer. That
        // gives the intended number only for 0, so other floats are refused.
        let integer = |text: &str| match (text.parse(), text.parse::<f32>()) {
            (Ok(value), _) => Ok(value),
            (_, Ok(0.0)) => Ok(0),
            _ => Err(invalid(format!(
                "id {id} takes 32-bit integers, found `{text:.40}`"
            ))),
        };
        self.set(id, &values.map(integer).collect::<Result<Vec<_>, _>>()?)
    }
}

/// Parses a whole line: `Crop`, the layer's name, the numbers of inputs and outputs, their names,
/// and the parameters. An array is `-23309=2,1,1`, with its length first, or `9=1,1`.
impl FromStr for Crop {
    type Err = Error;

    #[inline]
    fn from_str(line: &str) -> Result<Self, Error> {
        let mut words = line.split_ascii_whitespace();
        let kind = words.next().unwrap_or_default();
        if kind != "Crop" {
            return Err(invalid(format!(
                "expected a layer of type `Crop`, found `{}`",
                String::from_iter(kind.escape_debug().take(40))
            )));
        }
        let mut counts = words.by_ref().skip(1).map(str::parse::<u16>);
        let (Some(Ok(inputs)), Some(Ok(outputs))) = (counts.next(), counts.next()) else {
            return Err(invalid(
                "expected the layer's name, and its numbers of inputs and outputs".into(),
            ));
        };
        let expected = usize::from(inputs) + usize::from(outputs);
        // If a blob's name is missing, the first parameter would be taken for it, and silently
        // ignored.
        let is_name = |word: &&str| {
            word.split_once('=')
                .is_none_or(|(key, _)| key.parse::<i32>().is_err())
        };
        let found = words.by_ref().take(expected).take_while(is_name).count();
        same_len(OP, "blob names", expected, found)?;

        let mut layer = Self::default();
        words.try_for_each(|word| layer.set_from_text(word))?;
        Ok(layer)
    }
}

#[inline]
pub(super) fn invalid(reason: String) -> Error {
    errors::invalid_argument(OP, reason)
}
