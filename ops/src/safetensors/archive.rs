//! A whole file in memory, and the tensors in it.

use super::index::{Index, PREFIX, header_len};
use crate::file::{Contents, FileError, Header, Place, Stored};
use alloc::{borrow::Cow, collections::BTreeMap, string::String};
use core::fmt;
#[cfg(feature = "std")]
use std::path::{Path, PathBuf};

/// The tensors of a safetensors file, which is in memory or mapped.
#[derive(Clone)]
pub struct Archive<'a> {
    index: Index,
    /// Ends with the bytes of the tensors.
    bytes: Cow<'a, [u8]>,
    #[cfg(feature = "std")]
    path: Option<PathBuf>,
}

#[cfg(feature = "std")]
impl Archive<'static> {
    /// Reads a whole file into memory. To read only what is used, [`parse`](Self::parse) a
    /// `MappedFile`.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, or does not fit in memory.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let (index, bytes) = Place::file(path).run(|| read(path))?;
        Ok(Self {
            index,
            bytes: bytes.into(),
            path: Some(path.into()),
        })
    }
}

/// The tensors are read to an aligned address, wherever the header ends.
#[cfg(feature = "std")]
fn read(path: &Path) -> Result<(Index, alloc::vec::Vec<u8>), FileError> {
    use std::io::Read;

    let file = std::fs::File::open(path)?;
    let mut start = alloc::vec::Vec::new();
    (&file).take(PREFIX as u64).read_to_end(&mut start)?;
    let len = header_len(&start)?;
    (&file).take(len as u64).read_to_end(&mut start)?;
    let index = Index::parse(&start[PREFIX..], len)?;

    // A pipe has no length to check, so its buffer grows as bytes arrive.
    let (metadata, mut room) = (file.metadata()?, align_of::<u64>());
    if metadata.is_file() {
        index.check_data_len(metadata.len().saturating_sub(start.len() as u64))?;
        room = room.saturating_add(index.data_len);
    }
    let mut bytes = crate::__private::with_room::<u8>("load", room).map_err(FileError::limit)?;
    bytes.resize(bytes.as_ptr().addr().wrapping_neg() % align_of::<u64>(), 0);
    let one_too_many = (index.data_len as u64).saturating_add(1);
    index.check_data_len(file.take(one_too_many).read_to_end(&mut bytes)? as u64)?;
    Ok((index, bytes))
}

impl<'a> Archive<'a> {
    /// Finds the tensors in a file that is in memory or mapped, and reads only its header.
    ///
    /// # Errors
    /// If the file is damaged.
    pub fn parse(file: &'a (impl Contents + ?Sized)) -> Result<Self, FileError> {
        let (bytes, place) = (file.as_ref(), file.place());
        place.run(|| {
            let len = header_len(bytes)?;
            let index = Index::parse(&bytes[PREFIX..], len)?;
            index.check_data_len((bytes.len() - PREFIX - len) as u64)?;
            Ok(Self {
                index,
                bytes: bytes.into(),
                #[cfg(feature = "std")]
                path: place.path.map(Into::into),
            })
        })
    }

    /// The names of the tensors, sorted.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.index.tensors.keys().map(String::as_str)
    }

    /// The text that the file holds besides its tensors.
    pub fn metadata(&self) -> &BTreeMap<String, String> {
        &self.index.metadata
    }

    /// The element type and extents of a tensor, even of one that cannot be read.
    ///
    /// # Errors
    /// If there is no such tensor.
    pub fn header(&self, name: &str) -> Result<Header, FileError> {
        self.find(name).map(|(_, header, _)| header.clone())
    }

    /// A tensor, to view or to copy.
    ///
    /// ```
    /// use rankwise::{prelude::*, safetensors};
    ///
    /// let mut bytes = Vec::new();
    /// safetensors::write(&mut bytes, &[("bias", &Tensor::from([1_u8, 2]))], &[])?;
    /// let model = safetensors::Archive::parse(&bytes)?;
    /// assert_eq!(model.get("bias")?.view::<u8, shape![_]>()?.to_vec(), [1, 2]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such tensor, or rankwise lacks its element type.
    pub fn get(&self, name: &str) -> Result<Stored<'_>, FileError> {
        let (place, header, start) = self.find(name)?;
        let data = &self.bytes[self.bytes.len() - self.index.data_len..];
        place.run(|| Stored::new(header, &data[start..], place))
    }

    fn find(&self, name: &str) -> Result<(Place<'_>, &Header, usize), FileError> {
        let file = Place {
            #[cfg(feature = "std")]
            path: self.path.as_deref(),
            name: None,
        };
        let found = self.index.tensors.get_key_value(name);
        let (name, (header, start)) = file
            .tensor(name)
            .run(|| found.ok_or_else(|| FileError::no_such_tensor(self.names())))?;
        Ok((file.tensor(name), header, *start))
    }
}

impl fmt::Debug for Archive<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Archive")
            .field("names", &self.index.tensors.keys())
            .field("metadata", self.metadata())
            .finish_non_exhaustive()
    }
}
