//! Finds the groups that contain a location, and the members of a group.

use super::consolidated::Consolidated;
use super::document::{self, Document};
use super::error::{Error, ErrorKind, unsupported};
use super::store::{Lookup, Store};
use super::threads::with_many_requests;
use alloc::{format, string::String, sync::Arc, vec::Vec};
use rayon::iter::{IntoParallelIterator, ParallelIterator};

/// A folder above an array or a group.
pub(super) struct Ancestor {
    pub(super) store: Arc<dyn Store>,
    /// The name of the subfolder that leads from this folder towards the array or the group.
    pub(super) child: String,
    /// The group's metadata, or `None` if the folder is not yet a group.
    pub(super) group: Option<Document>,
}

/// The folders above `store`, from the nearest to the root of its dataset. The list is empty if
/// there is no group above. Only the folders between `store` and the nearest group can lack
/// metadata.
pub(super) fn ancestors(store: &dyn Store) -> Result<Vec<Ancestor>, Error> {
    let (mut found, mut nearest_is_v2) = (Vec::new(), None);
    let mut next = store.parent();
    while let Some((store, child)) = next {
        let group = match document::look_up(&*store)? {
            (name, Lookup::Found(bytes)) => Some(
                Document::parse(name, bytes)
                    .map_err(|error| error.about(format_args!("in the folder above `{child}`")))?,
            ),
            // Credentials often give access to only one prefix of a bucket. A folder above that
            // prefix is not part of the user's dataset, so a 403 counts as no group.
            (_, Lookup::Missing | Lookup::Forbidden(_)) => None,
        };
        match &group {
            Some(group)
                if group.is_group()
                    && *nearest_is_v2.get_or_insert(group.is_v2()) == group.is_v2() => {}
            None if nearest_is_v2.is_none() => {}
            _ => break,
        }
        next = store.parent();
        found.push(Ancestor {
            store,
            child,
            group,
        });
    }
    Ok(if nearest_is_v2.is_some() {
        found
    } else {
        Vec::new()
    })
}

/// The relative path from the last (outermost) of `ancestors` down to the child of the first.
pub(super) fn path_down(ancestors: &[Ancestor]) -> String {
    Vec::from_iter(ancestors.iter().rev().map(|ancestor| &*ancestor.child)).join("/")
}

/// The sorted names of the members of the group in `store`, each with whether it is a group.
///
/// Consolidated metadata may be out of date, so it is used only if the store cannot list its files.
pub(super) fn members(store: &dyn Store) -> Result<Vec<(String, bool)>, Error> {
    let mut members = match store.folders()? {
        Some(names) => visit_each(store, names, |member| match document::find(member) {
            Ok(found) => Ok(found.map(|document| document.is_group())),
            // A damaged member is listed as an array. Opening it then gives the cause.
            Err(error) if error.kind() == Some(ErrorKind::Malformed) => Ok(Some(false)),
            Err(error) => Err(error),
        })?,
        None => consolidated_members(store)?,
    };
    members.sort();
    Ok(members)
}

/// Calls `visit` on the folders with these `names`, and gathers the results that are not `None`.
pub(super) fn visit_each<R: Send>(
    store: &dyn Store,
    names: Vec<String>,
    visit: impl Fn(&dyn Store) -> Result<Option<R>, Error> + Sync,
) -> Result<Vec<(String, R)>, Error> {
    let one = |name: String| match store.child(&name).and_then(|member| visit(&*member)) {
        Ok(result) => result.map(|result| Ok((name, result))),
        Err(error) => Some(Err(error.about(format_args!("its member `{name}`")))),
    };
    if !store.is_remote() {
        return names.into_iter().filter_map(one).collect();
    }
    with_many_requests(|| names.into_par_iter().filter_map(one).collect())
}

fn consolidated_members(store: &dyn Store) -> Result<Vec<(String, bool)>, Error> {
    if let Some(group) = document::find(store)?
        && let Some(own) = Consolidated::find(store, &group)?
    {
        return Ok(own.members(""));
    }
    let ancestors = ancestors(store)?;
    for (level, ancestor) in ancestors.iter().enumerate() {
        if let Some(group) = &ancestor.group
            && let Some(outer) = Consolidated::find(&*ancestor.store, group)?
        {
            return Ok(outer.members(&format!("{}/", path_down(&ancestors[..=level]))));
        }
    }
    Err(unsupported(
        "this store cannot list its files, and the group has no consolidated metadata: open its \
         members by name",
    ))
}
