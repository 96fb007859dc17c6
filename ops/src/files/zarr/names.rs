//! The names of an array's axes: checks them at `open`, and chooses them at `create`.

use super::consolidated::Consolidated;
use super::document::{self, Document};
use super::error::{Error, ErrorKind};
use super::hierarchy::{Ancestor, members, visit_each};
use alloc::{format, string::String, vec::Vec};

/// Fails if a name in `asked` belongs to a different axis of the stored array. Case is ignored.
pub(super) fn check_order(asked: &[Option<&str>], stored: &[Option<String>]) -> Result<(), Error> {
    for (axis, name) in asked.iter().enumerate() {
        let Some(name) = name else { continue };
        let is_same = |stored: &Option<String>| {
            stored
                .as_ref()
                .is_some_and(|stored| stored.to_lowercase() == name.to_lowercase())
        };
        if !is_same(&stored[axis])
            && let Some(found) = stored.iter().position(is_same)
        {
            let order = Vec::from_iter(stored.iter().map(|name| name.as_deref().unwrap_or("_")));
            return Err(ErrorKind::Mismatch.because(format_args!(
                "its axes are [{}], so `{name}` is axis {found}, but it was asked for as axis {axis}",
                order.join(", ")
            )));
        }
    }
    Ok(())
}

/// Names the axes that have no name, because xarray cannot open a group that has an unnamed axis.
/// Each new name starts with the array's name, so it cannot clash with an axis of another array.
pub(super) fn complete(names: &mut [Option<String>], array: &str) {
    for (axis, name) in names.iter_mut().enumerate() {
        name.get_or_insert_with(|| format!("{array}_dim_{axis}"));
    }
}

/// Fails if `parent` is an xarray dataset that xarray could no longer open once the new array is in
/// it. That happens if one of the axis `names` has a different extent in another array, or if an
/// axis would have the same name as an array of rank 0. Groups that are not xarray datasets, such
/// as the pyramids of OME-Zarr, may use one name with different extents.
pub(super) fn check_extents(
    parent: &Ancestor,
    names: &[Option<String>],
    extents: &[usize],
) -> Result<(), Error> {
    let Some(group) = parent
        .group
        .as_ref()
        .filter(|_| names.is_empty() || names.iter().any(Option::is_some))
    else {
        return Ok(());
    };
    let store = &*parent.store;
    let attributes = group.clone().with_attributes(store)?.attributes();
    if attributes.contains_key("multiscales") || attributes.contains_key("ome") {
        return Ok(());
    }
    let listed = match members(store) {
        Err(error) if error.kind() == Some(ErrorKind::Unsupported) => return Ok(()),
        listed => listed?,
    };
    let arrays = listed
        .into_iter()
        .filter_map(|(name, is_group)| (!is_group).then_some(name));
    let arrays = visit_each(store, arrays.collect(), |array| {
        match document::load(array) {
            Err(error) if error.kind() == Some(ErrorKind::Malformed) => Ok(None),
            found => found,
        }
    })?;
    let is_from_xarray = |(name, array): &(String, Document)| {
        let attributes = array.attributes();
        array.names() == [Some(name.clone())]
            || ["_FillValue", "_ARRAY_DIMENSIONS", "coordinates"]
                .iter()
                .any(|mark| attributes.contains_key(*mark))
    };
    if !arrays.iter().any(is_from_xarray) && Consolidated::find(store, group)?.is_none() {
        return Ok(());
    }
    for (other, array) in &arrays {
        let clash = match (names, &*array.names()) {
            ([], theirs) => theirs
                .iter()
                .flatten()
                .find(|name| **name == parent.child)
                .cloned(),
            (ours, []) => ours.iter().flatten().find(|name| *name == other).cloned(),
            _ => None,
        };
        if let Some(name) = clash {
            return Err(ErrorKind::Mismatch.because(format_args!(
                "`{name}` would be both an axis and an array without axes, so xarray could not \
                 open the group: choose another name"
            )));
        }
        for (name, theirs) in array.names().iter().zip(array.extents()) {
            let differs = |&axis: &usize| names[axis] == *name && extents[axis] as u64 != theirs;
            if let (Some(name), Some(axis)) = (name, (0..names.len()).find(differs)) {
                return Err(ErrorKind::Mismatch.because(format_args!(
                    "axis {axis} is called `{name}` and has the extent {}, but `{name}` has the \
                     extent {theirs} in the group's array `{other}`, so xarray could not open the \
                     group: choose another name with `Format::dimension_names`",
                    extents[axis]
                )));
            }
        }
    }
    Ok(())
}
