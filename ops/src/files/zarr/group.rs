//! The handle to a group.

use super::array::Array;
use super::creation::Site;
use super::document::{self, Attributes};
use super::error::{Error, ErrorKind};
use super::hierarchy::members;
use super::location::Location;
use crate::{Shape, Storable};
use alloc::{string::String, vec::Vec};
use serde_json::{Map, Value};

/// A Zarr group, which holds arrays and other groups by name. A dataset of xarray is one, and so is
/// an image of OME-Zarr.
///
/// ```
/// use rankwise::prelude::*;
/// use rankwise::zarr::{Array, Format, Group};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path();
/// let group = Group::create(path, [("title", "Buoys")])?;
/// let format = Format::new([100]).attributes([("units", "K")]);
/// Array::<f32, Rank<1>>::create(group.location("north/sst"), [365], format)?;
///
/// assert_eq!(group.groups()?, ["north"]);
/// assert_eq!(group.group("north")?.arrays()?, ["sst"]);
/// assert_eq!(group.array::<f32, Rank<1>>("north/sst")?.attributes()["units"], "K");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Group {
    location: Location,
    attributes: Attributes,
}

impl Group {
    /// Opens a group of Zarr's version 2 or 3. It reads only the group's own metadata.
    ///
    /// # Errors
    /// If the store fails, or holds no group there.
    pub fn open(location: impl Into<Location>) -> Result<Self, Error> {
        let location = location.into();
        let attributes =
            location
                .clone()
                .with_store(|name, store| match document::load(&*store)? {
                    Some(document) if document.is_group() => Ok(document.attributes()),
                    Some(_) => Err(ErrorKind::Mismatch.because("this is an array, not a group")),
                    None => Err(document::not_found(
                        name,
                        &*store,
                        "group",
                        document::GROUP_V2,
                    )),
                })?;
        Ok(Self {
            location,
            attributes,
        })
    }

    /// Makes an empty group with these attributes. Inside another group, it takes that group's
    /// version of Zarr and becomes a member of it, as [a new array](Array::create) does. Elsewhere
    /// it uses version 3.
    ///
    /// # Errors
    /// If the store fails, or already holds an array or a group there.
    pub fn create(
        location: impl Into<Location>,
        attributes: impl IntoIterator<Item = (impl Into<String>, impl Into<Value>)>,
    ) -> Result<Self, Error> {
        let (location, attributes) = (location.into(), document::collect(attributes));
        location.clone().with_store(|_, store| {
            let site = Site::new(&*store)?;
            site.check_free()?;
            site.create(&site.group_files(attributes.clone()), false)
        })?;
        Ok(Self {
            location,
            attributes,
        })
    }

    /// The attributes, in the same form as [those of an array](Array::attributes).
    pub fn attributes(&self) -> &Map<String, Value> {
        &self.attributes
    }

    /// The sorted names of the arrays directly in this group, even those that rankwise cannot read.
    ///
    /// rankwise cannot list the files of a web server, or of a zarrs store that you supply. For
    /// those, the names come from the consolidated metadata of this group, or of one above it.
    ///
    /// # Errors
    /// If the store fails, or if it cannot list its files and there is no consolidated metadata.
    pub fn arrays(&self) -> Result<Vec<String>, Error> {
        self.names(false)
    }

    /// The sorted names of the groups directly in this group.
    ///
    /// # Errors
    /// Those of [`arrays`](Self::arrays).
    pub fn groups(&self) -> Result<Vec<String>, Error> {
        self.names(true)
    }

    fn names(&self, of_groups: bool) -> Result<Vec<String>, Error> {
        let all = self
            .location
            .clone()
            .with_store(|_, store| members(&*store))?;
        let wanted = all
            .into_iter()
            .filter(|&(_, is_group)| is_group == of_groups);
        Ok(wanted.map(|(name, _)| name).collect())
    }

    /// Opens the array at `path`, such as `sst` or `labels/0`.
    ///
    /// # Errors
    /// Those of [`Array::open`].
    pub fn array<T: Storable, S: Shape>(&self, path: &str) -> Result<Array<T, S>, Error> {
        Array::open(self.location(path))
    }

    /// Opens the group at `path`.
    ///
    /// # Errors
    /// Those of [`open`](Self::open).
    pub fn group(&self, path: &str) -> Result<Self, Error> {
        Self::open(self.location(path))
    }

    /// The location of `path` within this group, for [`Array::create`] or any other function that
    /// takes a location. If `path` holds a `..`, the function that is given the location fails.
    pub fn location(&self, path: &str) -> Location {
        self.location.join(path)
    }
}
