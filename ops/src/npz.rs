//! NumPy's `.npz` archives: zip files of named `.npy` files.
//!
//! ```
//! use rankwise::{npz, prelude::*};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("batch.npz");
//! let (x, y) = (Tensor::from([[0.5_f32, 1.5]]), Tensor::from([7_i64]));
//! npz::save_compressed(&path, &[("train/x", &x), ("train/y", &y)])?;
//!
//! let mut archive = npz::Archive::open(&path)?;
//! assert!(archive.names().eq(["train/x", "train/y"]));
//! assert_eq!(archive.header("train/x")?.to_string(), "f32 [1, 2]");
//! assert_eq!(archive.load::<i64, shape![_]>("train/y")?, y);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use crate::file::{ErrorKind, FileError, Header, Place, Savable, check_names, replace};
use crate::npy::{self, Input};
use crate::{AnyElement, AnyTensor, Shape, Tensor};
use alloc::{collections::BTreeMap, format, string::String};
use core::fmt;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use zip::{CompressionMethod, ZipArchive, ZipWriter, result::ZipError, write::SimpleFileOptions};

const SUFFIX: &str = ".npy";

/// An open `.npz` file. Each tensor is read when it is asked for.
pub struct Archive {
    zip: ZipArchive<BufReader<File>>,
    /// The number of the member for each name.
    members: BTreeMap<String, usize>,
    path: PathBuf,
    len: u64,
}

impl Archive {
    /// Reads the list of tensors: the members that end in `.npy`.
    ///
    /// # Errors
    /// If the file cannot be read, or is not a whole zip archive.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        Place::file(path).run(|| {
            let file = File::open(path)?;
            let len = file.metadata()?.len();
            let zip = ZipArchive::new(BufReader::new(file)).map_err(from_zip)?;
            let mut members = BTreeMap::new();
            for (number, member) in zip.file_names().enumerate() {
                if let Some(name) = member.map_err(from_zip)?.strip_suffix(SUFFIX) {
                    members.insert(name.into(), number);
                }
            }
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

    /// As [`npy::load`].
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
    /// As there, and if there is no such tensor or its checksum is wrong.
    pub fn load<T: AnyElement, S: Shape>(&mut self, name: &str) -> Result<Tensor<T, S>, FileError> {
        self.read(name, true, |input| input.into_tensor())
    }

    /// As [`npy::load_any`].
    ///
    /// # Errors
    /// As there, and if there is no such tensor or its checksum is wrong.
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
                // zip compares the checksum only when it finds the end.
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

/// Saves tensors under their names, as `numpy.savez` does, at exactly `path`. If that fails, a
/// file that was there stays whole.
///
/// ```
/// use rankwise::{npz, prelude::*};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("batch.npz");
/// npz::save(&path, &[("x", &Tensor::from([0.5_f32])), ("y", &Tensor::from([7_i64]))])?;
/// assert!(npz::Archive::open(&path)?.names().eq(["x", "y"]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// As [`npy::save`], and if a name is repeated, holds a NUL or is longer than 65,000 bytes.
pub fn save(path: impl AsRef<Path>, tensors: &[(&str, &dyn Savable)]) -> Result<(), FileError> {
    save_as(path.as_ref(), tensors, CompressionMethod::Stored)
}

/// As [`save`], with deflate, as `numpy.savez_compressed` does.
///
/// # Errors
/// As there.
pub fn save_compressed(
    path: impl AsRef<Path>,
    tensors: &[(&str, &dyn Savable)],
) -> Result<(), FileError> {
    save_as(path.as_ref(), tensors, CompressionMethod::Deflated)
}

fn save_as(
    path: &Path,
    tensors: &[(&str, &dyn Savable)],
    method: CompressionMethod,
) -> Result<(), FileError> {
    let options = SimpleFileOptions::default()
        .compression_method(method)
        .large_file(true);
    replace(path, |file| {
        check_names(tensors, fault_in_name)?;
        let mut zip = ZipWriter::new(file);
        for &(name, tensor) in tensors {
            Place::default().tensor(name).run(|| {
                let member = format!("{name}{SUFFIX}");
                zip.start_file(member, options).map_err(from_zip)?;
                npy::write(&mut zip, tensor)
            })?;
        }
        zip.finish().map_err(from_zip)?;
        Ok(())
    })
}

fn fault_in_name(name: &str) -> Option<&'static str> {
    if name.contains('\0') {
        Some("the name holds a NUL, at which Python would cut it")
    } else if name.len() > 65_000 {
        // With the rest of the member's header, it must fit 64 KiB.
        Some("the name is longer than the limit of 65,000 bytes")
    } else {
        None
    }
}

fn from_zip(error: ZipError) -> FileError {
    match error {
        ZipError::Io(error) => blame_the_archive(error.into()),
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            FileError::new(ErrorKind::Unsupported, error)
        }
        _ => FileError::malformed(format_args!(
            "truncated, damaged or not a .npz file: {error}"
        )),
    }
}

/// zip and deflate report damage as errors of I/O.
fn blame_the_archive(error: FileError) -> FileError {
    use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
    match error.kind() {
        ErrorKind::Io(InvalidData | InvalidInput | UnexpectedEof) => {
            FileError::malformed(format_args!("the archive is damaged: {error}"))
        }
        _ => error,
    }
}
