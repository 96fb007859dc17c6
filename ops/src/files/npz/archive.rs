//! Reads an archive.

use super::{SUFFIX, blame_the_archive, from_zip};
use crate::file::{FileError, Header, Place};
use crate::npy::{Input, header::MAGIC};
use crate::{AnyTensor, Shape, Storable, Tensor};
use alloc::{collections::BTreeMap, string::String, vec::Vec};
use core::fmt;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

type Container = zip::ZipArchive<BufReader<File>>;

/// An open `.npz` file. Each tensor is read when it is asked for.
#[doc(alias("NpzFile", "NpzReader"))]
pub struct Archive {
    zip: Container,
    /// For each tensor's name, the index of its file within the zip archive.
    members: BTreeMap<String, usize>,
    path: PathBuf,
    len: u64,
}

impl Archive {
    /// Reads the list of tensors. They are the members whose names end in `.npy`, and any others that
    /// hold an array.
    ///
    /// # Errors
    /// If the file cannot be read, or is not a whole zip archive.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        Place::file(path).run(|| {
            let file = File::open(path)?;
            let len = file.metadata()?.len();
            if (&file).stream_position().is_err() {
                let cause = "a zip archive is read from its end, so it cannot come through a pipe";
                return Err(io::Error::new(io::ErrorKind::NotSeekable, cause).into());
            }
            let mut zip = Container::new(BufReader::new(file)).map_err(from_zip)?;
            let members = list_tensors(&mut zip)?;
            Ok(Self {
                zip,
                members,
                path: path.into(),
                len,
            })
        })
    }

    /// The names of the tensors, sorted, as `numpy.load` spells them.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.members.keys().map(String::as_str)
    }

    /// The element type and extents of a tensor, whose elements are not read.
    ///
    /// # Errors
    /// If there is no such tensor, or its header is damaged or that of a structured array.
    pub fn header(&mut self, name: &str) -> Result<Header, FileError> {
        self.read(name, false, |input| Ok(input.header))
    }

    /// Reads a tensor whose element type and shape are known.
    ///
    /// ```
    /// use rankwise::{npz, prelude::*};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("batch.npz");
    /// npz::save(&path, &[("y", &Tensor::from([7_i64]))])?;
    /// assert_eq!(npz::Archive::open(&path)?.load::<i64, shape![_]>("y")?.to_vec(), [7]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such tensor, it cannot be read or is damaged, or it has another element type or
    /// shape.
    pub fn load<T: Storable, S: Shape>(&mut self, name: &str) -> Result<Tensor<T, S>, FileError> {
        self.read(name, true, |input| input.into_tensor())
    }

    /// Reads a tensor with whatever element type and rank it has.
    ///
    /// # Errors
    /// If there is no such tensor, it cannot be read or is damaged, or it holds objects, records,
    /// strings or times.
    pub fn load_any(&mut self, name: &str) -> Result<AnyTensor, FileError> {
        self.read(name, true, |input| input.into_any())
    }

    fn read<R>(
        &mut self,
        name: &str,
        to_the_end: bool,
        read: fn(Input) -> Result<R, FileError>,
    ) -> Result<R, FileError> {
        let number = self.members.get(name).copied();
        let number = number.ok_or_else(|| FileError::no_such_tensor(self.names()));
        Place::file(&self.path).tensor(name).run(|| {
            let mut member = self.zip.by_index(number?).map_err(from_zip)?;
            let claimed = member.size();
            let outcome = Input::new(&mut member, Some(claimed), self.len).and_then(read);
            let outcome = outcome.and_then(|value| {
                // The crate zip verifies the checksum only when a read reaches the end of the
                // member, so we read once more.
                if to_the_end && member.read(&mut [0])? != 0 {
                    return Err(FileError::malformed("has more bytes than its header says"));
                }
                Ok(value)
            });
            outcome.map_err(blame_the_archive)
        })
    }
}

impl fmt::Debug for Archive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Archive")
            .field("path", &self.path)
            .field("names", &self.members.keys())
            .finish_non_exhaustive()
    }
}

/// The number of the member behind each tensor's name.
fn list_tensors(zip: &mut Container) -> Result<BTreeMap<String, usize>, FileError> {
    let mut members = BTreeMap::<String, usize>::new();
    for (number, member) in zip.file_names().enumerate() {
        members.insert(member.map_err(from_zip)?.into(), number);
    }
    members.retain(|member, number| member.ends_with(SUFFIX) || may_be_an_array(zip, *number));

    // A tensor's name is its file's name without `.npy`. If the archive has both `x` and `x.npy`,
    // the second keeps its suffix, as in `numpy.load`. This works because `x` sorts first.
    let mut tensors = BTreeMap::new();
    for (member, number) in &members {
        let stem = member.strip_suffix(SUFFIX);
        let name = stem.filter(|&stem| !tensors.contains_key(stem));
        tensors.insert(String::from(name.unwrap_or(member)), *number);
    }
    Ok(tensors)
}

/// Whether a member starts as a `.npy` file does. One that cannot be read counts too, so that
/// loading it gives the reason.
fn may_be_an_array(zip: &mut Container, number: usize) -> bool {
    let Ok(member) = zip.by_index(number) else {
        return true;
    };
    let mut start = Vec::new();
    let read = member.take(MAGIC.len() as u64).read_to_end(&mut start);
    read.is_err() || start == MAGIC
}
