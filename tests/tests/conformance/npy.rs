//! Files that NumPy wrote.

use crate::case::{Case, Listed, Plain, Verdict};
use rankwise::file::ErrorKind;
use rankwise::{AnyElement, AnyTensor, npy, npz, prelude::*};
use std::path::Path;

pub fn check(case: &Case) -> Verdict {
    let path = crate::corpus().join("npy").join(case.text("file"));
    let mut readings = Vec::new();
    if let Some(member) = case.get("member").and_then(|member| member.as_str()) {
        readings.push(npz::Archive::open(&path).and_then(|mut archive| archive.load_any(member)));
    } else {
        let bytes = std::fs::read(&path).map_err(|error| error.to_string())?;
        readings.push(npy::load_any(&path));
        readings.push(npy::parse(&bytes).and_then(|stored| stored.to_any()));
    }
    readings
        .into_iter()
        .try_for_each(|reading| match (case.get("error"), reading) {
            (Some(_), Err(error)) if error.kind() == ErrorKind::Unsupported => Ok(()),
            (_, Err(error)) => Err(format!("refused: {error}")),
            // The corpus is for a reader of real numbers, and this one may have the feature `complex`.
            (Some(_), Ok(found)) if case.text("dtype") == "<c8" => is_saved_as(&found, &path),
            (Some(label), Ok(found)) => Err(format!("expected the error {label}, found {found:?}")),
            (None, Ok(found)) => match &case.text("dtype")[1..] {
                "b1" => compare::<bool>(case, found),
                "u1" => compare::<u8>(case, found),
                "u2" => compare::<u16>(case, found),
                "u4" => compare::<u32>(case, found),
                "u8" => compare::<u64>(case, found),
                "i1" => compare::<i8>(case, found),
                "i2" => compare::<i16>(case, found),
                "i4" => compare::<i32>(case, found),
                "i8" => compare::<i64>(case, found),
                "f2" => compare::<half::f16>(case, found),
                "f4" => compare::<f32>(case, found),
                "f8" => compare::<f64>(case, found),
                other => Err(format!("read the unknown dtype {other}")),
            },
        })
}

fn compare<T: AnyElement + Plain>(case: &Case, found: AnyTensor) -> Verdict {
    let found = found
        .downcast::<T, DynRank>()
        .map_err(|error| error.to_string())?;
    match (Listed::read(case), Listed::of(found)) {
        (expected, found) if expected == found => Ok(()),
        (expected, found) => Err(format!("expected {expected:?}, found {found:?}")),
    }
}

/// Checks that `found` holds `Complex32`, and that its elements are the end of the file at `path`.
fn is_saved_as(found: &AnyTensor, path: &Path) -> Verdict {
    let mut saved = Vec::new();
    npy::write(&mut saved, found).map_err(|error| error.to_string())?;
    let elements = &saved[saved.len() - 8 * found.extents().iter().product::<usize>()..];
    let file = std::fs::read(path).map_err(|error| error.to_string())?;
    let is_same = found.element_type().to_string() == "Complex32" && file.ends_with(elements);
    is_same.then_some(()).ok_or(format!("found {found:?}"))
}
