//! Prints complex numbers as NumPy does, with a notation and a column for each part.

use super::cells::{Cells, Style, Text, Walk, fraction_len};
use alloc::{format, string::String};

/// Whether each element prints as a complex number of floats does. The precision shows in both parts
/// of such a number, and not in a string that only looks like one.
pub fn are_complex(text: Text, walk: Walk) -> bool {
    let has_decimals = |part: &String| fraction_len(part).is_none_or(|len| len == ".00".len());
    let mut all = true;
    walk(&mut |index| {
        all =
            all && split(&text(index, Some(2))).is_some_and(|parts| parts.iter().all(has_decimals));
    });
    all
}

/// Calls `print` with a function that gives the padded text of the element at an index.
pub fn with_cells<R>(
    style: Style,
    text: Text,
    walk: Walk,
    print: impl FnOnce(&dyn Fn(&[usize]) -> String) -> R,
) -> R {
    let [real, imaginary] = [0, 1].map(|part| {
        move |index: &[usize], precision| {
            let mut parts = split(&text(index, precision)).unwrap_or_default();
            core::mem::take(&mut parts[part])
        }
    });
    let [real, imaginary] = Cells::measure_parts(style, [&real, &imaginary], walk);
    print(&|index| {
        let mut cell = real.cell(index) + &imaginary.cell(index);
        cell.insert(cell.trim_end().len(), 'i');
        cell
    })
}

/// The real part and the signed imaginary part of `1-2i`, or of `Complex { re: 1, im: -2 }`.
fn split(text: &str) -> Option<[String; 2]> {
    let (real, imaginary) = match text.strip_prefix("Complex { re: ") {
        Some(fields) => fields.strip_suffix(" }")?.split_once(", im: ")?,
        None => {
            let sum = text.strip_suffix('i')?;
            sum.split_at(1 + sum.get(1..)?.find(['+', '-'])?)
        }
    };
    // num-complex writes a negative zero there as `+-0`.
    let imaginary = imaginary.trim_start_matches('+');
    let sign = if imaginary.starts_with('-') { "" } else { "+" };
    let parts = [real.into(), format!("{sign}{imaginary}")];
    let is_number = |part: &String| part.parse::<f64>().is_ok();
    parts.iter().all(is_number).then_some(parts)
}
