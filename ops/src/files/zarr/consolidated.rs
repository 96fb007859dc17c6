//! Reads and updates *consolidated metadata*, a group's copy of the metadata of everything below it.
//!
//! Version 2 keeps it in `.zmetadata`, with an entry for each file. Version 3 keeps it in the group's
//! `zarr.json`, with an entry for each array or group. An update keeps the text of the other entries,
//! because parsing and printing them would change a `NaN` or a very large integer.

use super::document::{ARRAY_V2, DOCUMENT, Document, GROUP_V2, key};
use super::error::{Error, malformed};
use super::store::{Lookup, Store};
use alloc::{format, string::String, vec::Vec};
use jiter::{Jiter, JiterError};
use serde_json::Value;
use zarrs::storage::Bytes;

const FILE_V2: &str = ".zmetadata";
const FIELD_V3: &str = "consolidated_metadata";
const ENTRIES: &str = "metadata";

/// The fields of a JSON object, each with the text of its value.
type Fields = Vec<(String, String)>;

/// The consolidated metadata of one group.
pub(super) struct Consolidated {
    /// The name of the file that holds it.
    pub(super) file: &'static str,
    document: Fields,
    /// The object that holds the entries in version 3. In version 2, `document` holds them.
    wrapper: Option<Fields>,
    entries: Fields,
}

impl Consolidated {
    /// The consolidated metadata of the `group` in `store`, if it has any.
    pub(super) fn find(store: &dyn Store, group: &Document) -> Result<Option<Self>, Error> {
        if !group.is_v2() {
            return Self::parse(DOCUMENT, &group.bytes);
        }
        match store.look_up(key(FILE_V2))? {
            Lookup::Found(bytes) => Self::parse(FILE_V2, &bytes),
            Lookup::Missing | Lookup::Forbidden(_) => Ok(None),
        }
    }

    pub(super) fn parse(file: &'static str, bytes: &[u8]) -> Result<Option<Self>, Error> {
        let document = fields(file, bytes)?;
        let wrapper = match value(&document, FIELD_V3) {
            _ if file == FILE_V2 => None,
            None | Some("null") => return Ok(None),
            Some(text) => Some(fields(file, text.as_bytes())?),
        };
        let entries = value(wrapper.as_ref().unwrap_or(&document), ENTRIES).unwrap_or_default();
        let entries = fields(file, entries.as_bytes())?;
        Ok(Some(Self {
            file,
            document,
            wrapper,
            entries,
        }))
    }

    /// The names directly below `prefix`, each with whether it is a group. `prefix` is empty or ends
    /// in a `/`.
    pub(super) fn members(&self, prefix: &str) -> Vec<(String, bool)> {
        let member = |(path, text): &(String, String)| {
            let path = path.strip_prefix(prefix)?;
            match (path.split_once('/'), self.file) {
                (Some((name, ARRAY_V2)), FILE_V2) => Some((name.into(), false)),
                (Some((name, GROUP_V2)), FILE_V2) => Some((name.into(), true)),
                (None, DOCUMENT) => {
                    let document = Document::parse(DOCUMENT, text.clone().into());
                    Some((path.into(), document.is_ok_and(|found| found.is_group())))
                }
                _ => None,
            }
        };
        self.entries.iter().filter_map(member).collect()
    }

    /// Removes the entries of the array or the group at `path`, and of everything below it.
    pub(super) fn remove(&mut self, path: &str) {
        let below = format!("{path}/");
        (self.entries).retain(|(name, _)| name != path && !name.starts_with(&below));
    }

    /// Records `file` of the array or the group at `path`, whose contents are `bytes`.
    pub(super) fn insert(&mut self, path: &str, file: &str, bytes: &[u8]) -> Result<(), Error> {
        let mut entry = fields(file, bytes)?;
        if file != DOCUMENT {
            if file == GROUP_V2 {
                // An array with the same name as this group may have been deleted while its entry
                // stayed behind.
                self.remove(&format!("{path}/{ARRAY_V2}"));
            }
            set(&mut self.entries, &format!("{path}/{file}"), print(&entry));
            return Ok(());
        }
        if value(&entry, "node_type") == Some("\"group\"") {
            // The members of a nested group have their own entries in this list, so the nested
            // group's entry gets an empty list.
            let empty = r#"{"kind": "inline", "must_understand": false, "metadata": {}}"#;
            set(&mut entry, FIELD_V3, empty.into());
        }
        set(&mut self.entries, path, print(&entry));
        Ok(())
    }

    pub(super) fn into_bytes(mut self) -> Bytes {
        // zarr-python loses members of a group unless their entries are next to each other.
        self.entries.sort_by(|(a, _), (b, _)| {
            let depth = |path: &str| path.matches('/').count();
            (depth(a).cmp(&depth(b))).then_with(|| a.split('/').cmp(b.split('/')))
        });
        let holder = self.wrapper.as_mut().unwrap_or(&mut self.document);
        set(holder, ENTRIES, print(&self.entries));
        if let Some(wrapper) = &self.wrapper {
            set(&mut self.document, FIELD_V3, print(wrapper));
        }
        print(&self.document).into()
    }
}

/// Splits the JSON object in `bytes` into its fields, and keeps each value as text. `file` is the
/// name to use in an error.
fn fields(file: &str, bytes: &[u8]) -> Result<Fields, Error> {
    let mut parser = Jiter::new(bytes).with_allow_inf_nan();
    let mut split = || -> Result<Fields, JiterError> {
        let mut fields = Fields::new();
        let mut next = parser.next_object()?.map(String::from);
        while let Some(name) = next {
            let start = parser.current_index();
            parser.next_skip()?;
            let text = String::from_utf8_lossy(parser.slice_to_current(start));
            fields.push((name, text.trim().into()));
            next = parser.next_key()?.map(String::from);
        }
        parser.finish().map(|()| fields)
    };
    split().map_err(|error| malformed(format_args!("a group's `{file}` is damaged: {error}")))
}

fn value<'a>(fields: &'a Fields, name: &str) -> Option<&'a str> {
    let (_, text) = fields.iter().rfind(|(found, _)| found == name)?;
    Some(text)
}

fn set(fields: &mut Fields, name: &str, text: String) {
    fields.retain(|(found, _)| found != name);
    fields.push((name.into(), text));
}

fn print(fields: &Fields) -> String {
    let field = |(name, text): &(String, String)| format!("{}: {text}", Value::from(&**name));
    format!(
        "{{\n{}\n}}",
        Vec::from_iter(fields.iter().map(field)).join(",\n")
    )
}
