//! The header of a `.npy` file. npyz trusts what a header claims, so that is checked first.

use crate::ElementType;
use crate::file::{ErrorKind, FileError, Header};
use alloc::{format, string::String, vec::Vec};
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, TypeStr, WriteOptions, WriterBuilder};
use py_literal::Value;
use std::io::{Read, Write};

const MAGIC: &[u8] = b"\x93NUMPY";
/// The most that version 1 can hold. Only structured arrays need more.
const LONGEST_TEXT: u64 = u16::MAX as u64;

/// The element types that NumPy has, with its letter for each and its size.
const TYPES: &[(ElementType, TypeChar, u64)] = &[
    (ElementType::Bool, TypeChar::Bool, 1),
    (ElementType::U8, TypeChar::Uint, 1),
    (ElementType::U16, TypeChar::Uint, 2),
    (ElementType::U32, TypeChar::Uint, 4),
    (ElementType::U64, TypeChar::Uint, 8),
    (ElementType::I8, TypeChar::Int, 1),
    (ElementType::I16, TypeChar::Int, 2),
    (ElementType::I32, TypeChar::Int, 4),
    (ElementType::I64, TypeChar::Int, 8),
    #[cfg(feature = "half")]
    (ElementType::F16, TypeChar::Float, 2),
    (ElementType::F32, TypeChar::Float, 4),
    (ElementType::F64, TypeChar::Float, 8),
];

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
    check_size(&bytes[text_start..])?;

    let parsed = NpyHeader::from_reader(&bytes[..])
        .map_err(|cause| FileError::malformed(format_args!("the header is not valid: {cause}")))?;
    Ok((interpret(&parsed)?, bytes.len() as u64))
}

/// Reads the magic, the version, and the length of the text, which it gives.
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

/// Refuses brackets besides those of the dictionary and the shape. The parser's time doubles with
/// each level of them.
fn check_flat(text: &[u8]) -> Result<(), FileError> {
    if text.iter().filter(|byte| b"{[(".contains(byte)).count() <= 2 {
        return Ok(());
    }
    let contains = |part: &[u8]| text.windows(part.len()).any(|window| window == part);
    let what = if contains(b"M8[") || contains(b"m8[") {
        "dates or times"
    } else {
        "a structured array"
    };
    let cause = format!("the header describes {what}, but only plain numbers can be read");
    Err(FileError::new(ErrorKind::Unsupported, cause))
}

/// Python 2 wrote a shape as `(2L, 3L)`.
fn drop_long_suffixes(text: &mut [u8]) {
    for i in 1..text.len() {
        if text[i] == b'L' && text[i - 1].is_ascii_digit() {
            text[i] = b' ';
        }
    }
}

/// Refuses a shape whose product would overflow in npyz, which reports any other fault.
fn check_size(text: &[u8]) -> Result<(), FileError> {
    let Ok(Value::Dict(entries)) = String::from_utf8_lossy(text).trim_end().parse() else {
        return Ok(());
    };
    for (_, shape) in &entries {
        let (Value::Tuple(extents) | Value::List(extents)) = shape else {
            continue;
        };
        let mut factors = extents.iter().filter_map(Value::as_integer);
        let product = factors.try_fold(1_isize, |product, extent| {
            product.checked_mul(isize::try_from(extent).ok()?.max(1))
        });
        if product.is_none() {
            let limit = isize::MAX;
            let cause = format!("has the shape {shape}, past the limit of {limit} elements");
            return Err(FileError::new(ErrorKind::TooLarge, cause));
        }
    }
    Ok(())
}

fn interpret(parsed: &NpyHeader) -> Result<Header, FileError> {
    let DType::Plain(dtype) = parsed.dtype() else {
        return Err(FileError::malformed("the header has no shape"));
    };
    let code = (dtype.type_char(), dtype.size_field());
    let known = TYPES
        .iter()
        .find(|&&(_, letter, size)| (letter, size) == code);
    let element = match (known, code) {
        (Some(&(element, ..)), _) => Ok(element),
        #[cfg(not(feature = "half"))]
        (_, (TypeChar::Float, 2)) => Header::needs_half("f16"),
        (_, (letter, _)) => Header::foreign(format!("{} (`{dtype}`)", describe(letter))),
    };
    let order = dtype.endianness();
    Ok(Header {
        element,
        // `check_size` has found that they fit.
        extents: parsed
            .shape()
            .iter()
            .map(|&extent| extent as usize)
            .collect(),
        fortran_order: parsed.order() == Order::Fortran,
        swapped: order != Endianness::Irrelevant && order != Endianness::of_machine(),
    })
}

fn describe(letter: TypeChar) -> &'static str {
    match letter {
        TypeChar::Object => "Python objects",
        TypeChar::Complex => "complex numbers",
        TypeChar::ByteStr | TypeChar::UnicodeStr => "strings",
        TypeChar::DateTime | TypeChar::TimeDelta => "dates or times",
        TypeChar::Float => "extended floats",
        _ => "raw records",
    }
}

pub(super) fn write(writer: &mut dyn Write, header: &Header) -> Result<(), FileError> {
    let element = header.readable()?;
    let Some(&(_, letter, size)) = TYPES.iter().find(|row| row.0 == element) else {
        let cause = format!("NumPy has no {element}: call `cast::<f32>()` first");
        return Err(FileError::new(ErrorKind::Unsupported, cause));
    };
    // A broadcast view can stand for more bytes than any file could be read back from.
    header.byte_len()?;
    let order = if size == 1 { '|' } else { '<' };
    let dtype: TypeStr = format!("{order}{}{size}", letter.to_str())
        .parse()
        .expect("the table holds only NumPy's types");
    let shape: Vec<u64> = header.extents.iter().map(|&extent| extent as u64).collect();
    let options = WriteOptions::new_header_only().dtype(DType::Plain(dtype));
    options.shape(&shape).writer(writer).write_header_only()?;
    Ok(())
}
