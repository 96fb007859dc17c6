//! xarray's `_FillValue`, the stored value that marks an element as missing.
//!
//! In version 2, xarray uses the array's fill value for it. In version 3 it uses an attribute, and
//! writes a float there as the Base64 of its eight bytes, and a complex number as a list of two
//! such strings.

use super::document::Attributes;
use super::metadata::type_name;
use crate::{Scalar, Storable};
use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};

const ATTRIBUTE: &str = "_FillValue";

/// The value of the `_FillValue` attribute as a `T`. It is `None` if the attribute is absent, or if
/// no element of type `T` could equal it.
pub(super) fn from_attributes<T: Storable>(attributes: &Attributes) -> Option<T> {
    let (value, name) = (attributes.get(ATTRIBUTE)?, type_name(T::ELEMENT_TYPE));
    let (is_complex, zero) = (name.starts_with("complex"), T::Part::default());
    let part = |value| part_of(value, is_complex || name.contains("float"));
    Some(T::from_parts(
        match value.as_array().map(|parts| &parts[..]) {
            Some([real, imaginary]) if is_complex => [part(real)?, part(imaginary)?],
            _ => [part(value)?, zero],
        },
    ))
}

fn part_of<T: Scalar>(value: &Value, is_float: bool) -> Option<T> {
    let number = float(value).or(value.as_bool().map(f64::from))?;
    let element = (value.as_u64().map(T::cast_from_u64))
        .or(value.as_i64().map(T::cast_from_i64))
        .unwrap_or(T::cast_from_f64(number));
    // Accept an integer only if the cast was exact. The cast turns a NaN or a value out of range
    // into an ordinary integer, and real data would then count as missing.
    (is_float || element.cast_to::<f64>() == number).then_some(element)
}

/// Rewrites the `_FillValue` attribute in the form that xarray needs in version 3 for elements of
/// this type. xarray cannot open the dataset if a float is stored there as a plain number.
pub(super) fn encode(attributes: &mut Attributes, type_name: &str) {
    let Some(value) = attributes.get_mut(ATTRIBUTE) else {
        return;
    };
    if type_name.contains("float") {
        encode_float(value);
    } else if type_name.starts_with("complex") {
        if !value.is_array() {
            *value = json!([value.take(), 0]);
        }
        value
            .as_array_mut()
            .into_iter()
            .flatten()
            .for_each(encode_float);
    }
}

fn encode_float(value: &mut Value) {
    // serde_json turns a NaN into `null`.
    if let Some(float) = float(value).or(value.is_null().then_some(f64::NAN)) {
        *value = STANDARD.encode(float.to_le_bytes()).into();
    }
}

fn float(value: &Value) -> Option<f64> {
    let Some(text) = value.as_str() else {
        return value.as_f64();
    };
    let decode = || {
        Some(f64::from_le_bytes(
            STANDARD.decode(text).ok()?.try_into().ok()?,
        ))
    };
    text.parse().ok().or_else(decode)
}
