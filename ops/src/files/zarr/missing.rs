//! xarray's `_FillValue`, the stored value that marks an element as missing.
//!
//! In version 2, xarray uses the array's fill value for it. In version 3 it uses an attribute, and
//! writes a float there as the Base64 of its eight bytes.

use super::document::Attributes;
use super::metadata::type_name;
use crate::AnyElement;
use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::Value;

const ATTRIBUTE: &str = "_FillValue";

/// The value of the attribute, if there is one that an element can equal.
pub(super) fn from_attributes<T: AnyElement>(attributes: &Attributes) -> Option<T> {
    let value = attributes.get(ATTRIBUTE)?;
    let number = float(value).or(value.as_bool().map(f64::from))?;
    let element = (value.as_u64().map(T::cast_from_u64))
        .or(value.as_i64().map(T::cast_from_i64))
        .unwrap_or(T::cast_from_f64(number));
    // A cast to an integer turns a NaN or a value out of range into one that real data may hold.
    (type_name(T::TYPE).contains("float") || element.cast_to::<f64>() == number).then_some(element)
}

/// Gives the attribute the form that xarray needs for floats in version 3. With a plain number
/// there, it cannot open the dataset.
pub(super) fn encode_float(attributes: &mut Attributes) {
    if let Some(value) = attributes.get_mut(ATTRIBUTE) {
        // serde_json turns a NaN into `null`.
        if let Some(float) = float(value).or(value.is_null().then_some(f64::NAN)) {
            *value = STANDARD.encode(float.to_le_bytes()).into();
        }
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
