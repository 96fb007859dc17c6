//! The tensors of a file or of a sharded checkpoint, by name.

use super::index::{Directory, Entry, PREFIX, header_len};
use crate::file::{Contents, FileError, Header, Place, Stored};
use alloc::{borrow::Cow, collections::BTreeMap, string::String};
use core::fmt;
#[cfg(feature = "std")]
use {
    super::index::{LONGEST_HEADER, is_json},
    super::input::{read_data, read_index},
    super::shards::{Checkpoint, Unread},
    alloc::{sync::Arc, vec::Vec},
    std::path::{Path, PathBuf},
    std::{fs::File, io::Read},
};

/// The tensors of a safetensors file, or of all the files of a sharded checkpoint.
#[derive(Clone)]
pub struct Archive<'a> {
    index: Directory,
    data: Data<'a>,
    #[cfg(feature = "std")]
    path: Option<PathBuf>,
}

#[derive(Clone)]
enum Data<'a> {
    /// A buffer that ends with the bytes of all the tensors.
    Whole(Cow<'a, [u8]>),
    #[cfg(feature = "std")]
    Sharded(Arc<BTreeMap<String, Unread>>),
}

#[cfg(feature = "std")]
impl Archive<'static> {
    /// Reads a whole file into memory. To read only what is used, [`parse`](Self::parse) a
    /// `MappedFile`.
    ///
    /// Given the index of a sharded checkpoint, such as `model.safetensors.index.json`, it opens all
    /// the shards as one archive. It then reads only their headers. [`get`](Self::get) reads each
    /// tensor when it is first asked for, and the archive keeps it in memory.
    ///
    /// # Errors
    /// If a file cannot be read, is damaged, or does not fit in memory. For an index, also if it
    /// names a file outside its own folder, or a tensor that its shard lacks.
    #[doc(alias("load_file", "safe_open"))]
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        Place::file(path).run(|| {
            let (file, mut start) = (File::open(path)?, Vec::new());
            (&file).take(PREFIX as u64).read_to_end(&mut start)?;
            if is_json(&start) {
                file.take(LONGEST_HEADER as u64).read_to_end(&mut start)?;
                return Self::sharded(path, &start);
            }
            let index = read_index(&file, start)?;
            Ok(Self {
                data: Data::Whole(read_data(&file, &index)?.into()),
                index,
                path: Some(path.into()),
            })
        })
    }
}

impl<'a> Archive<'a> {
    /// Finds the tensors in a file that is in memory or mapped, and reads only its header.
    ///
    /// If a `MappedFile` is the index of a sharded checkpoint, this does what `open` does with its
    /// path. The shards are not mapped.
    ///
    /// # Errors
    /// If the file is damaged, or is an index whose shards cannot be opened.
    pub fn parse(file: &'a (impl Contents + ?Sized)) -> Result<Self, FileError> {
        let (bytes, place) = (file.as_ref(), file.place());
        place.run(|| {
            #[cfg(feature = "std")]
            if let Some(path) = place.path.filter(|_| is_json(bytes)) {
                return Self::sharded(path, bytes);
            }
            let len = header_len(bytes)?;
            let index = Directory::parse(&bytes[PREFIX..], len)?;
            index.check_data_len((bytes.len() - PREFIX - len) as u64)?;
            Ok(Self {
                index,
                data: Data::Whole(bytes.into()),
                #[cfg(feature = "std")]
                path: place.path.map(Into::into),
            })
        })
    }

    #[cfg(feature = "std")]
    fn sharded(path: &Path, json: &[u8]) -> Result<Self, FileError> {
        let Checkpoint { index, tensors } = Checkpoint::open(path, json)?;
        Ok(Self {
            index,
            data: Data::Sharded(Arc::new(tensors)),
            path: Some(path.into()),
        })
    }

    /// The names of the tensors, sorted.
    #[doc(alias = "keys")]
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.index.tensors.keys().map(String::as_str)
    }

    /// The text that the file holds besides its tensors. A sharded checkpoint has that of its index
    /// and of all its shards. Where they disagree, the index counts, and then the first shard.
    pub fn metadata(&self) -> &BTreeMap<String, String> {
        &self.index.metadata
    }

    /// The element type and extents of a tensor, even of one that cannot be read.
    ///
    /// # Errors
    /// If there is no such tensor.
    pub fn header(&self, name: &str) -> Result<Header, FileError> {
        self.find(name).map(|(_, entry)| entry.header.clone())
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
    /// If there is no such tensor, rankwise lacks its element type, or it is in a shard that cannot
    /// be read. A shard that has been changed, replaced or deleted since the archive was opened gives
    /// either its old values or an error.
    #[doc(alias = "get_tensor")]
    pub fn get(&self, name: &str) -> Result<Stored<'_>, FileError> {
        let (place, entry) = self.find(name)?;
        match &self.data {
            Data::Whole(bytes) => {
                let data = &bytes[bytes.len() - self.index.data_len..];
                place.run(|| Stored::new(&entry.header, &data[entry.range.clone()], place))
            }
            #[cfg(feature = "std")]
            Data::Sharded(tensors) => {
                let tensor = &tensors[name];
                let path = Some(tensor.path());
                let place = Place { path, ..place };
                place.run(|| {
                    entry.header.readable()?;
                    Stored::new(&entry.header, tensor.bytes(entry)?, place)
                })
            }
        }
    }

    fn find(&self, name: &str) -> Result<(Place<'_>, &Entry), FileError> {
        let file = Place {
            #[cfg(feature = "std")]
            path: self.path.as_deref(),
            name: None,
        };
        let found = self.index.tensors.get_key_value(name);
        let (name, entry) = file
            .tensor(name)
            .run(|| found.ok_or_else(|| FileError::no_such_tensor(self.names())))?;
        Ok((file.tensor(name), entry))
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
