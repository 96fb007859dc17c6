//! Lists a Zarr group, or prints a slice of an array.

use crate::{Outcome, USAGE};
use half::{bf16, f16};
use num_complex::{Complex32, Complex64};
use rankwise::zarr::{self, Array, ErrorKind, Group, Header, Location};
use rankwise::{ElementType, Storable, prelude::*};
use std::path::Path;

/// An array with more elements than this is printed only if a slice is given, because all that is
/// selected has to be read.
const MOST_WITHOUT_A_SLICE: u64 = 1 << 24;
/// Groups that lie deeper than this are not entered, because links can form a circle.
const DEEPEST: usize = 16;

pub fn peek(path: &Path, arguments: &[&str]) -> Outcome {
    let location = Location::from(path);
    let group = match Group::open(location.clone()) {
        Err(error) if error.kind() == Some(ErrorKind::Mismatch) => None,
        group => Some(group?),
    };
    match (group, arguments) {
        (None, []) => Ok(describe(&Header::read(location)?)),
        (None, [slice]) => print(location, slice),
        (Some(group), []) => list(&group),
        (Some(group), [name, slice]) => print(group.location(name), slice),
        (Some(group), [name]) => match group.group(name) {
            Ok(inner) => list(&inner),
            Err(_) => print_whole(group.location(name)),
        },
        _ => Err(format!("too many arguments: put the slice in quotes\n{USAGE}").into()),
    }
}

fn list(group: &Group) -> Outcome {
    let mut rows = Vec::new();
    gather(group, "", &mut rows)?;
    let Some(width) = rows.iter().map(|(name, _)| name.chars().count()).max() else {
        return Ok("no arrays".into());
    };
    let lines = rows
        .iter()
        .map(|(name, text)| format!("{name:width$}  {text}"));
    Ok(Vec::from_iter(lines).join("\n"))
}

/// Adds a path and a description to `rows` for everything below `group`.
fn gather(
    group: &Group,
    prefix: &str,
    rows: &mut Vec<(String, String)>,
) -> Result<(), zarr::Error> {
    for name in group.arrays()? {
        let header = Header::read(group.location(&name));
        let text = header.map_or_else(|error| format!("({error})"), |header| describe(&header));
        rows.push((format!("{prefix}{name}"), text));
    }
    for name in group.groups()? {
        let (path, row) = (format!("{prefix}{name}/"), rows.len());
        rows.push((path.clone(), "group".into()));
        if path.matches('/').count() < DEEPEST
            && let Err(error) = group
                .group(&name)
                .and_then(|inner| gather(&inner, &path, rows))
        {
            rows[row].1 = format!("({error})");
        }
    }
    Ok(())
}

fn describe(header: &Header) -> String {
    let axes =
        (header.dimension_names.iter().zip(&header.extents)).map(|(name, extent)| match name {
            Some(name) => format!("{name}: {extent}"),
            None => extent.to_string(),
        });
    let axes = Vec::from_iter(axes).join(", ");
    let shards = header
        .shards
        .as_ref()
        .map(|shards| format!(", shards {shards:?}"));
    format!(
        "{} [{axes}], chunks {:?}{}",
        header.data_type,
        header.chunks,
        shards.unwrap_or_default()
    )
}

fn print_whole(location: Location) -> Outcome {
    let header = Header::read(location.clone())?;
    let len = (header.extents.iter()).fold(1, |len: u64, &extent| len.saturating_mul(extent));
    if len > MOST_WITHOUT_A_SLICE {
        return Ok(format!(
            "{}\ngive a slice to print a part of it",
            describe(&header)
        ));
    }
    print(location, "...")
}

fn print(location: Location, slice: &str) -> Outcome {
    fn read<T: Storable>(location: Location, slice: &str) -> Outcome {
        let part = Array::<T, DynRank>::open(location)?.read::<DynRank>(slice.parse()?)?;
        Ok(part.to_string())
    }
    let read = match zarr::element_type(location.clone())? {
        ElementType::Bool => read::<bool>,
        ElementType::U8 => read::<u8>,
        ElementType::U16 => read::<u16>,
        ElementType::U32 => read::<u32>,
        ElementType::U64 => read::<u64>,
        ElementType::I8 => read::<i8>,
        ElementType::I16 => read::<i16>,
        ElementType::I32 => read::<i32>,
        ElementType::I64 => read::<i64>,
        ElementType::F16 => read::<f16>,
        ElementType::Bf16 => read::<bf16>,
        ElementType::F32 => read::<f32>,
        ElementType::F64 => read::<f64>,
        ElementType::Complex32 => read::<Complex32>,
        ElementType::Complex64 => read::<Complex64>,
        other => return Err(format!("the array holds {other}, which peek cannot print").into()),
    };
    read(location, slice)
}
