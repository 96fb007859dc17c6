//! The header of a `.npy` file: a magic string, a version, and a Python dictionary.
//!
//! npyz writes it. Reading goes through py_literal alone, because npyz trusts the sizes that a
//! header claims and knows only one spelling of each type.

use super::descr;
use crate::file::{ErrorKind, FileError, Header};
use alloc::{format, string::String, vec::Vec};
use core::fmt::Display;
use npyz::{DType, WriteOptions, WriterBuilder};
use py_literal::Value;
use std::io::Read;

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";
/// The longest dictionary that version 1 can hold. Only structured arrays need more.
const LONGEST_TEXT: u64 = u16::MAX as u64;

/// Reads up to the first element. It gives the header and the number of bytes read.
pub(super) fn read(reader: &mut dyn Read) -> Result<(Header, u64), FileError> {
    let mut bytes = Vec::new();
    let text_len = read_preamble(reader, &mut bytes)?;
    let text_start = bytes.len();
    // The buffer grows only as bytes arrive.
    let found = reader
        .take(text_len.min(LONGEST_TEXT))
        .read_to_end(&mut bytes)? as u64;
    if found < text_len.min(LONGEST_TEXT) {
        return Err(FileError::truncated("the header", text_len, found));
    }
    check_flat(&bytes[text_start..])?;
    if text_len > LONGEST_TEXT {
        let cause = format!("the header takes {text_len} bytes, and the limit is {LONGEST_TEXT}");
        return Err(FileError::new(ErrorKind::TooLarge, cause));
    }
    drop_long_suffixes(&mut bytes[text_start..]);
    let header = interpret(String::from_utf8_lossy(&bytes[text_start..]).trim())?;
    Ok((header, bytes.len() as u64))
}

/// Reads all that comes before the dictionary, and returns the length of the dictionary.
fn read_preamble(reader: &mut dyn Read, bytes: &mut Vec<u8>) -> Result<u64, FileError> {
    reader.take(8).read_to_end(bytes)?;
    let width = match bytes.strip_prefix(MAGIC) {
        Some([1, 0] | [_] | []) => 2,
        Some([2 | 3, 0]) => 4,
        Some([major, minor, ..]) => {
            let cause = format!("has version {major}.{minor}, and only 1.0 to 3.0 can be read");
            return Err(FileError::new(ErrorKind::Unsupported, cause));
        }
        None if bytes.is_empty() => return Err(FileError::malformed("the file is empty")),
        None if bytes.starts_with(b"PK") => {
            let cause = "not a .npy file but a zip archive: open it with `npz::Archive`";
            return Err(FileError::malformed(cause));
        }
        None => {
            let cause = r"not a .npy file: it does not start with `\x93NUMPY`";
            return Err(FileError::malformed(cause));
        }
    };
    reader.take(width).read_to_end(bytes)?;
    let (expected, found) = (8 + width, bytes.len() as u64);
    if found < expected {
        return Err(FileError::truncated(
            "the start of the header",
            expected,
            found,
        ));
    }
    let little_endian = bytes[8..].iter().rev();
    Ok(little_endian.fold(0, |len, &byte| len << 8 | u64::from(byte)))
}

/// Refuses nested brackets before they reach the parser, whose time doubles with each level.
fn check_flat(text: &[u8]) -> Result<(), FileError> {
    // A plain header has at most three opening brackets: one for the dictionary, one for the shape,
    // and perhaps one in a type such as `<M8[ns]`.
    if text.iter().filter(|byte| b"{[(".contains(byte)).count() <= 3 {
        return Ok(());
    }
    Err(structured(String::from_utf8_lossy(text).trim()))
}

fn structured(text: impl Display) -> FileError {
    let cause =
        format!("holds a structured array (`{text:.120}`), but only plain numbers can be read");
    FileError::new(ErrorKind::Unsupported, cause)
}

/// Removes each `L` from a shape that Python 2 wrote as `(2L, 3L)`.
fn drop_long_suffixes(text: &mut [u8]) {
    for i in 1..text.len() {
        if text[i] == b'L' && text[i - 1].is_ascii_digit() {
            text[i] = b' ';
        }
    }
}

fn invalid(cause: impl Display) -> FileError {
    FileError::malformed(format_args!("the header is not valid: {cause}"))
}

fn interpret(text: &str) -> Result<Header, FileError> {
    let Value::Dict(entries) = text.parse().map_err(invalid)? else {
        return Err(invalid("it is not a dictionary"));
    };
    let field = |name: &str| {
        let is_named = |key: &Value| key.as_string().is_some_and(|key| key == name);
        let entry = entries.iter().rfind(|(key, _)| is_named(key));
        let missing = || invalid(format_args!("it has no `{name}`"));
        entry.map(|(_, value)| value).ok_or_else(missing)
    };
    let &Value::Boolean(fortran_order) = field("fortran_order")? else {
        return Err(invalid("`fortran_order` is not `True` or `False`"));
    };
    let extents = extents(field("shape")?)?;
    let (element, swapped) = match field("descr")? {
        Value::String(name) => descr::parse(name),
        Value::List(_) | Value::Tuple(_) => return Err(structured(text)),
        _ => return Err(invalid("`descr` is not a string")),
    };
    Ok(Header {
        element,
        extents,
        fortran_order,
        swapped,
    })
}

fn extents(shape: &Value) -> Result<Vec<usize>, FileError> {
    let (Value::Tuple(extents) | Value::List(extents)) = shape else {
        return Err(invalid("`shape` is not a tuple"));
    };
    let too_large = || {
        let limit = isize::MAX;
        let cause = format!("has the shape {shape}, past the limit of {limit} elements");
        FileError::new(ErrorKind::TooLarge, cause)
    };
    let mut product = 1_isize;
    let check = |extent: &Value| {
        let not_integer = || invalid(format_args!("the extent {extent} is not an integer"));
        let extent = extent.as_integer().ok_or_else(not_integer)?;
        let extent = isize::try_from(extent).map_err(|_| too_large())?;
        product = product.checked_mul(extent.max(1)).ok_or_else(too_large)?;
        usize::try_from(extent)
            .map_err(|_| invalid(format_args!("the extent {extent} is negative")))
    };
    extents.iter().map(check).collect()
}

/// All the bytes of a file that come before its elements.
pub(crate) fn encode(header: &Header) -> Result<Vec<u8>, FileError> {
    let element = header.readable()?;
    let Some(descr) = descr::spell(element) else {
        let cause = format!("NumPy has no {element}: call `cast::<f32>()` first");
        return Err(FileError::new(ErrorKind::Unsupported, cause));
    };
    // This refuses a broadcast view that stands for more bytes than could ever be read back.
    header.byte_len()?;
    let dtype = DType::Plain(descr.parse().expect("npyz knows each of NumPy's types"));
    let shape: Vec<u64> = header.extents.iter().map(|&extent| extent as u64).collect();
    let (options, mut bytes) = (WriteOptions::new_header_only().dtype(dtype), Vec::new());
    options
        .shape(&shape)
        .writer(&mut bytes)
        .write_header_only()?;
    Ok(bytes)
}
