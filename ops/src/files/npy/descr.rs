//! The `descr` of a header: an element type, in any spelling that `numpy.dtype` accepts.
//!
//! NumPy itself always writes a byte order, a kind and a size, such as `<f4`. Other writers also
//! use its one-letter codes and its names, such as `<f` and `float32`.

use crate::ElementType;
use crate::file::{Foreign, Header};
use alloc::{format, string::String};
use core::ffi::c_long;

/// NumPy's letter for a kind of element, and the size in bytes.
type Code = (char, usize);

/// The element types that both NumPy and rankwise have.
const TYPES: &[(ElementType, Code)] = &[
    (ElementType::Bool, ('b', 1)),
    (ElementType::U8, ('u', 1)),
    (ElementType::U16, ('u', 2)),
    (ElementType::U32, ('u', 4)),
    (ElementType::U64, ('u', 8)),
    (ElementType::I8, ('i', 1)),
    (ElementType::I16, ('i', 2)),
    (ElementType::I32, ('i', 4)),
    (ElementType::I64, ('i', 8)),
    #[cfg(feature = "half")]
    (ElementType::F16, ('f', 2)),
    (ElementType::F32, ('f', 4)),
    (ElementType::F64, ('f', 8)),
    #[cfg(feature = "complex")]
    (ElementType::Complex32, ('c', 8)),
    #[cfg(feature = "complex")]
    (ElementType::Complex64, ('c', 16)),
];

/// The other spellings of each type. As in NumPy, the sizes of C's `long` and of a pointer are
/// those of the machine that reads the file.
const ALIASES: &[(Code, &[&str])] = &[
    (('b', 1), &["?", "bool", "bool_"]),
    (('u', 1), &["B", "uint8", "ubyte"]),
    (('u', 2), &["H", "uint16", "ushort"]),
    (('u', 4), &["I", "uint32", "uintc"]),
    (('u', 8), &["Q", "uint64", "ulonglong"]),
    (('u', size_of::<c_long>()), &["L", "ulong"]),
    (('u', size_of::<usize>()), &["N", "P", "uint", "uintp"]),
    (('i', 1), &["b", "int8", "byte"]),
    (('i', 2), &["h", "int16", "short"]),
    (('i', 4), &["i", "int32", "intc"]),
    (('i', 8), &["q", "int64", "longlong"]),
    (('i', size_of::<c_long>()), &["l", "long"]),
    (
        ('i', size_of::<isize>()),
        &["n", "p", "int", "int_", "intp"],
    ),
    (('f', 2), &["e", "float16", "half"]),
    (('f', 4), &["f", "float32", "single"]),
    (('f', 8), &["d", "float64", "double", "float"]),
    (('c', 8), &["F", "complex64", "csingle"]),
    (('c', 16), &["D", "complex128", "cdouble", "complex"]),
];

/// The element type that `descr` names, and whether its byte order is the opposite of this
/// machine's.
pub(super) fn parse(descr: &str) -> (Result<ElementType, Foreign>, bool) {
    let name = descr.strip_prefix(['<', '>', '=', '|']).unwrap_or(descr);
    let code = code_of(name);
    let element = match TYPES.iter().find(|row| Some(row.1) == code) {
        Some(&(element, _)) => Ok(element),
        None if code == Some(('f', 2)) => Header::needs("half", "f16"),
        None if code == Some(('c', 8)) => Header::needs("complex", "Complex32"),
        None if code == Some(('c', 16)) => Header::needs("complex", "Complex64"),
        None => Header::foreign(format!("{} (`{descr:.40}`)", describe(name, code))),
    };
    let opposite = if cfg!(target_endian = "big") {
        '<'
    } else {
        '>'
    };
    (element, descr.starts_with(opposite))
}

fn code_of(name: &str) -> Option<Code> {
    if let Some(&(code, _)) = ALIASES.iter().find(|row| row.1.contains(&name)) {
        return Some(code);
    }
    let mut letters = name.chars();
    Some((letters.next()?, letters.as_str().parse().ok()?))
}

/// Says in words what a type that rankwise lacks is.
fn describe(name: &str, code: Option<Code>) -> &'static str {
    match (name, code) {
        ("O" | "object", _) | (_, Some(('O', _))) => "Python objects",
        ("G" | "clongdouble" | "complex256", _) | (_, Some(('c', 17..))) => {
            "extended complex numbers"
        }
        ("S" | "U" | "T" | "str" | "bytes", _) | (_, Some(('S' | 'U' | 'a', _))) => "strings",
        ("g" | "longdouble" | "float128", _) | (_, Some(('f', 9..))) => "extended floats",
        (_, Some(('V', _))) => "raw records",
        _ if ["M8", "m8"].iter().any(|unit| name.starts_with(unit)) => "dates or times",
        _ => "elements of another type",
    }
}

/// The little-endian `descr` of `element`, if NumPy has that type.
pub(super) fn spell(element: ElementType) -> Option<String> {
    let &(_, (kind, size)) = TYPES.iter().find(|row| row.0 == element)?;
    let order = if size == 1 { '|' } else { '<' };
    Some(format!("{order}{kind}{size}"))
}
