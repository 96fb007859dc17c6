//! The text of each printed element, with one notation and one width for the whole tensor.
//!
//! Elements of any type can be printed, so this works on their text and never on their values.

use alloc::{format, string::String};
use core::fmt::{Alignment, Formatter};

/// The text of the element at an index, with a precision if there is one.
pub type Text<'a> = &'a dyn Fn(&[usize], Option<usize>) -> String;
/// Calls its argument with the index of each element that is printed.
pub type Walk<'a> = &'a dyn Fn(&mut dyn FnMut(&[usize]));

/// What the format string asks for.
#[derive(Clone, Copy)]
pub struct Style {
    /// Whether nothing is elided.
    pub in_full: bool,
    /// The most digits after the point of a number with an exponent.
    most_digits: usize,
    precision: Option<usize>,
    width: usize,
    fill: char,
    align: Option<Alignment>,
    plus: bool,
    zeros: bool,
}

impl Style {
    /// `Display` stops at eight digits, as NumPy does.
    pub fn display(f: &Formatter) -> Self {
        Self {
            in_full: f.alternate(),
            most_digits: 8,
            ..Self::debug(f)
        }
    }

    /// `Debug` keeps every digit, so that values that differ also look different.
    pub fn debug(f: &Formatter) -> Self {
        Self {
            in_full: false,
            most_digits: usize::MAX,
            precision: f.precision(),
            width: f.width().unwrap_or(0),
            fill: f.fill(),
            align: f.align(),
            plus: f.sign_plus(),
            zeros: f.sign_aware_zero_pad(),
        }
    }
}

/// How many digits scientific notation has after the point and in the exponent. All the elements
/// use the same numbers, so that they line up.
#[derive(Clone, Copy)]
struct Scientific {
    fraction: usize,
    exponent: usize,
}

/// Gives each element as a cell of the same width, with the decimal points in one column.
pub struct Cells<'a> {
    style: Style,
    text: Text<'a>,
    scientific: Option<Scientific>,
    /// The most characters from the decimal point of a number to its end.
    fraction: usize,
    width: usize,
}

impl<'a> Cells<'a> {
    pub fn measure(style: Style, text: Text<'a>, walk: Walk) -> Self {
        let mut cells = Self {
            style,
            text,
            scientific: choose_scientific(style, text, walk),
            fraction: 0,
            width: 0,
        };
        let (mut whole, mut fraction, mut other) = (0, 0, 0);
        walk(&mut |index| {
            let text = cells.unpadded(index);
            match (text.chars().count(), fraction_len(&text)) {
                (len, Some(own)) => (whole, fraction) = (whole.max(len - own), fraction.max(own)),
                (len, None) => other = other.max(len),
            }
        });
        (cells.fraction, cells.width) = (fraction, other.max(whole + fraction));
        cells
    }

    /// The cells of the real parts and of the imaginary ones, which always have a sign. The real
    /// parts get what the imaginary ones and their `i` leave of the format's width.
    #[cfg(feature = "complex")]
    pub fn measure_parts(style: Style, [real, imaginary]: [Text<'a>; 2], walk: Walk) -> [Self; 2] {
        let (width, fill, align, plus, zeros) = (0, ' ', None, true, false);
        let signed = Style {
            width,
            fill,
            align,
            plus,
            zeros,
            ..style
        };
        let imaginary = Self::measure(signed, imaginary, walk);
        let width = style.width.saturating_sub(imaginary.width + 1);
        [
            Self::measure(
                Style {
                    width,
                    align,
                    ..style
                },
                real,
                walk,
            ),
            imaginary,
        ]
    }

    fn unpadded(&self, index: &[usize]) -> String {
        let mut text = (self.text)(index, self.style.precision);
        if let Some((digits, value)) = self.scientific.zip(finite(&text)) {
            let (mantissa, exponent) = split_exponent(value, self.style.most_digits);
            let (whole, fraction) = mantissa.split_once('.').unwrap_or((&mantissa, ""));
            // NumPy writes `1.e-05` in an array, and `1e-05` for a scalar.
            let is_bare = index.is_empty() && fraction.is_empty();
            let point = if is_bare { "" } else { "." };
            let (after, signed) = (digits.fraction, digits.exponent + 1);
            text = format!("{whole}{point}{fraction:0<after$}e{exponent:+0signed$}");
        }
        if self.style.plus && (text.starts_with(|c: char| c.is_ascii_digit()) || text == "inf") {
            text.insert(0, '+');
        }
        text
    }

    /// The padded text of the element at `index`. Unless the format string says otherwise, text
    /// that is not a number is aligned to the right.
    pub fn cell(&self, index: &[usize]) -> String {
        let (style, mut text) = (self.style, self.unpadded(index));
        let (fraction, width) = (fraction_len(&text), self.width.max(style.width));
        let after = fraction.map_or(0, |own| self.fraction.saturating_sub(own));
        let room = width.saturating_sub(text.chars().count());
        let fill = |count| core::iter::repeat_n(style.fill, count);
        if style.zeros && fraction.is_some() {
            let sign = usize::from(text.starts_with(['-', '+']));
            text.insert_str(sign, &"0".repeat(room.saturating_sub(after)));
            return text + &" ".repeat(after);
        }
        let before = match style.align {
            Some(Alignment::Left) => 0,
            Some(Alignment::Center) => room / 2,
            Some(Alignment::Right) | None => room.saturating_sub(after),
        };
        let cell = fill(before).chain(text.chars());
        cell.chain(fill(room - before)).collect()
    }
}

/// The characters from the decimal point to the end, if the text is a number.
pub fn fraction_len(text: &str) -> Option<usize> {
    let digits = text.trim_start_matches(['-', '+']);
    let is_number = digits.starts_with(|c: char| c.is_ascii_digit());
    is_number.then(|| text[text.find('.').unwrap_or(text.len())..].chars().count())
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|value: &f64| value.is_finite())
}

/// Splits `value` into a mantissa and an exponent. The mantissa is the shortest that identifies the
/// value, rounded to at most `most_digits` digits after the point.
fn split_exponent(value: f64, most_digits: usize) -> (String, i32) {
    let mut text = format!("{value:e}");
    let fraction = |text: &str| Some(text.find('e')? - text.find('.')? - 1);
    if fraction(&text) > Some(most_digits) {
        text = format!("{value:.most_digits$e}");
    }
    let (mantissa, exponent) = text.split_once('e').expect("`{:e}` writes an exponent");
    let mantissa = match mantissa.split_once('.') {
        Some((whole, fraction)) => format!("{whole}.{}", fraction.trim_end_matches('0')),
        None => mantissa.into(),
    };
    (mantissa, exponent.parse().expect("an exponent is a number"))
}

/// The digits to print, if the elements are floats that NumPy would print with exponents.
fn choose_scientific(style: Style, text: Text, walk: Walk) -> Option<Scientific> {
    if style.precision.is_some() {
        return None;
    }
    // We cannot see the element type, so we recognize a float by how it prints. Only a float prints
    // as many decimals as the precision asks for.
    let is_float = |index: &[usize]| {
        let has_decimals = |count| fraction_len(&text(index, Some(count))) == Some(count + 1);
        has_decimals(1) && has_decimals(2)
    };
    let (mut floats, mut is_scalar) = (None, false);
    let (mut least, mut most) = (f64::INFINITY, 0.0_f64);
    let (mut fraction, mut exponent) = (0, 2);
    walk(&mut |index| {
        is_scalar = index.is_empty();
        if floats != Some(false)
            && let Some(value) = finite(&text(index, None)).filter(|&value| value != 0.0)
            && *floats.get_or_insert_with(|| is_float(index))
        {
            (least, most) = (least.min(value.abs()), most.max(value.abs()));
            let (mantissa, power) = split_exponent(value, style.most_digits);
            fraction = fraction.max(mantissa.split_once('.').map_or(0, |parts| parts.1.len()));
            exponent = exponent.max(if power.abs() < 100 { 2 } else { 3 });
        }
    });
    let large = if is_scalar { 1e16 } else { 1e8 };
    let needs_exponent = most >= large || least < 1e-4 || most / least > 1000.0;
    needs_exponent.then_some(Scientific { fraction, exponent })
}
