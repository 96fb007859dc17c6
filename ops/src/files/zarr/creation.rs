//! Stores the metadata of a new array or group, and makes it a member of the groups above it.

use super::consolidated::Consolidated;
use super::document::{self, ATTRIBUTES_V2, Attributes, DOCUMENT, Document, GROUP_V2, key};
use super::error::{Error, ErrorKind};
use super::hierarchy::{Ancestor, ancestors, path_down};
use super::store::{Store, Writer, writer_of};
use alloc::{string::ToString, vec::Vec};
use serde_json::{Value, json};
use zarrs::storage::Bytes;

/// The names and the contents of the metadata files of an array or a group. The first file is
/// created only if it does not exist yet, so if several programs create an array or a group at the
/// same location, only one succeeds.
pub(super) type Files = Vec<(&'static str, Bytes)>;

/// The location at which a new array or group is to be created, and the groups above it.
pub(super) struct Site<'a> {
    store: &'a dyn Store,
    pub(super) writer: &'a dyn Writer,
    pub(super) ancestors: Vec<Ancestor>,
}

impl<'a> Site<'a> {
    pub(super) fn new(store: &'a dyn Store) -> Result<Self, Error> {
        let writer = writer_of(store)?;
        let ancestors = ancestors(store)?;
        Ok(Self {
            store,
            writer,
            ancestors,
        })
    }

    /// Whether the place is inside a group of version 2.
    pub(super) fn is_v2(&self) -> bool {
        (self.ancestors.iter().flat_map(|above| &above.group)).any(Document::is_v2)
    }

    /// Fails if an array or a group is in this place.
    pub(super) fn check_free(&self) -> Result<(), Error> {
        match document::look_up(self.store)?.1.found()? {
            Some(_) => Err(taken()),
            None => Ok(()),
        }
    }

    /// The files of a new group with these attributes.
    pub(super) fn group_files(&self, attributes: Attributes) -> Files {
        let text = |json: Value| Bytes::from(json.to_string());
        if self.is_v2() {
            let group = text(json!({"zarr_format": 2}));
            return Vec::from([(GROUP_V2, group), (ATTRIBUTES_V2, text(attributes.into()))]);
        }
        let group = json!({"zarr_format": 3, "node_type": "group", "attributes": attributes});
        Vec::from([(DOCUMENT, text(group))])
    }

    /// Stores the `files`, adds the missing groups above them, and updates all consolidated metadata.
    pub(super) fn create(&self, files: &Files, is_array: bool) -> Result<(), Error> {
        let mut copies = Vec::new();
        for (level, above) in self.ancestors.iter().enumerate() {
            if let Some(group) = &above.group
                && let Some(found) = Consolidated::find(&*above.store, group)?
            {
                // Write the file back unchanged. If it cannot be updated, this fails before
                // anything has been created.
                update(above, found.file, &Ok)?;
                copies.push((level, found.file));
            }
        }
        let (first, bytes) = &files[0];
        if !self.writer.create(key(first), bytes.clone())? {
            return Err(taken());
        }
        let result = self.join_groups(files, is_array, &copies);
        if result.is_err() {
            self.withdraw(files, &copies);
        }
        result
    }

    /// Finishes `create` once the first file is stored: stores the other files, adds the missing
    /// groups, and updates consolidated metadata. For each ancestor that has consolidated metadata,
    /// `copies` gives its index in `ancestors` and the name of the file that holds that metadata.
    fn join_groups(
        &self,
        files: &Files,
        is_array: bool,
        copies: &[(usize, &'static str)],
    ) -> Result<(), Error> {
        for (name, bytes) in &files[1..] {
            self.writer.put(key(name), Some(bytes.clone()))?;
        }
        // Create the missing groups from the outermost inwards, so that no other program finds a
        // plain folder between two groups. If another program creates the same group meanwhile, its
        // file is kept.
        let (name, bytes) = self.group_files(Attributes::new()).remove(0);
        for missing in self
            .ancestors
            .iter()
            .rev()
            .filter(|above| above.group.is_none())
        {
            writer_of(&*missing.store)?.create(key(name), bytes.clone())?;
        }
        let Some(&(outermost, _)) = copies.last() else {
            return Ok(());
        };
        // The consolidated metadata also gets an entry for each group on the path down to the new
        // array or group, even one that another program has just created and not yet recorded.
        // zarr-python cannot read an entry whose parent group has no entry.
        let mut nodes = Vec::from([files.clone()]);
        for inner in &self.ancestors[..outermost] {
            let mut group = Files::new();
            let names = if self.is_v2() {
                &[GROUP_V2, ATTRIBUTES_V2][..]
            } else {
                &[DOCUMENT]
            };
            for &name in names {
                group.extend(inner.store.get(key(name))?.map(|bytes| (name, bytes)));
            }
            nodes.push(group);
        }
        for &(level, file) in copies {
            edit(&self.ancestors[level], file, &|copy| {
                // A deleted array or group of the same name may have left entries behind, so remove
                // them for a new array. For a new group, keep the entries below it, because another
                // program may have just added them.
                if is_array {
                    copy.remove(&path_down(&self.ancestors[..=level]));
                }
                for (depth, node) in nodes[..=level].iter().enumerate() {
                    let path = path_down(&self.ancestors[depth..=level]);
                    for (name, bytes) in node {
                        copy.insert(&path, name, bytes)?;
                    }
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Removes the new array or group after a failure, as far as the store still allows. Groups that
    /// were made above it stay, because other programs may already use them.
    fn withdraw(&self, files: &Files, copies: &[(usize, &'static str)]) {
        // Skip the outermost group. Its consolidated metadata is updated last, so after a failure
        // it has not changed.
        for &(level, file) in copies.iter().rev().skip(1) {
            let _ = edit(&self.ancestors[level], file, &|copy| {
                copy.remove(&path_down(&self.ancestors[..=level]));
                Ok(())
            });
        }
        for (name, _) in files.iter().rev() {
            let _ = self.writer.put(key(name), None);
        }
    }
}

fn taken() -> Error {
    ErrorKind::AlreadyExists.because("an array or a group is already here")
}

/// Applies `change` to the consolidated metadata in `file`, unless that metadata has been removed
/// meanwhile.
fn edit(
    group: &Ancestor,
    file: &'static str,
    change: &(dyn Fn(&mut Consolidated) -> Result<(), Error> + Sync),
) -> Result<(), Error> {
    update(
        group,
        file,
        &|bytes| match Consolidated::parse(file, &bytes)? {
            Some(mut copy) => change(&mut copy).map(|()| copy.into_bytes()),
            None => Ok(bytes),
        },
    )
}

/// Changes a group's `file` atomically, so that programs which add to the same group at once do not
/// overwrite each other's entries.
fn update(
    group: &Ancestor,
    file: &'static str,
    change: &(dyn Fn(Bytes) -> Result<Bytes, Error> + Sync),
) -> Result<(), Error> {
    (writer_of(&*group.store)?.update(key(file), &|old| old.map(change).transpose())).map_err(
        |error| {
            error.about(format_args!(
                "cannot update the consolidated metadata in a group's `{file}`"
            ))
        },
    )
}
