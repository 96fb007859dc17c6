//! NumPy's `.npy` files, which hold one tensor each.
//!
//! Files of versions 1 to 3 are read, in either byte order, and in C or Fortran order. Files are
//! written little-endian, in C order.

mod descr;
pub(crate) mod header;
mod input;

pub(crate) use input::Input;

use crate::file::{self, Contents, FileError, Place, Savable, Stored};
use crate::{AnyTensor, Shape, Storable, Tensor};
use std::{fs::File, io::Write, path::Path};

/// Reads a file whose element type and shape are known.
///
/// ```
/// use rankwise::{npy, prelude::*};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("points.npy");
/// npy::save(&path, &Tensor::from([[1_f32, 2., 3.], [4., 5., 6.]]))?;
/// let points: Tensor<f32, shape![_, 3]> = npy::load(&path)?;
/// assert_eq!(points[[1, 0]], 4.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be read, is damaged, or holds another element type or shape. Nothing is
/// converted: to accept any type, use [`load_any`].
#[doc(alias = "read_npy")]
pub fn load<T: Storable, S: Shape>(path: impl AsRef<Path>) -> Result<Tensor<T, S>, FileError> {
    open(path.as_ref(), |input| input.into_tensor())
}

/// Reads a file with whatever element type and rank it has.
///
/// ```
/// use rankwise::{npy, prelude::*};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("x.npy");
/// npy::save(&path, &Tensor::from([[1_u8, 2, 3]]))?;
/// assert_eq!(npy::load_any(&path)?.extents(), [1, 3]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be read, is damaged, or holds objects, records, strings or times.
pub fn load_any(path: impl AsRef<Path>) -> Result<AnyTensor, FileError> {
    open(path.as_ref(), |input| input.into_any())
}

fn open<R>(path: &Path, read: fn(Input) -> Result<R, FileError>) -> Result<R, FileError> {
    Place::file(path).run(|| {
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        let len = metadata.is_file().then_some(metadata.len());
        read(Input::new(&mut file, len, metadata.len())?)
    })
}

/// Finds the tensor in a file that is in memory or mapped, and reads only its header.
///
/// ```
/// use rankwise::{npy, prelude::*};
///
/// let mut bytes = Vec::new();
/// npy::write(&mut bytes, &Tensor::from([[1_u8, 2], [3, 4]]))?;
/// assert_eq!(npy::parse(&bytes)?.extents(), [2, 2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file is damaged, or holds objects, records, strings or times.
pub fn parse(file: &(impl Contents + ?Sized)) -> Result<Stored<'_>, FileError> {
    let (mut rest, place) = (file.as_ref(), file.place());
    place.run(|| Stored::new(&header::read(&mut rest)?.0, rest, place))
}

/// Saves a tensor at exactly `path`. If that fails, a file that was there stays whole.
///
/// ```
/// use rankwise::{npy, prelude::*};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("x.npy");
/// npy::save(&path, &Tensor::from([[1_u8, 2], [3, 4]]).transpose())?;
/// assert!(std::fs::read(&path)?.ends_with(&[1, 3, 2, 4]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file or its folder cannot be written, or the elements are `bf16`, which NumPy lacks.
#[doc(alias = "write_npy")]
pub fn save(path: impl AsRef<Path>, tensor: &(impl Savable + ?Sized)) -> Result<(), FileError> {
    file::save(path.as_ref(), |file, _| write(file, tensor))
}

/// Writes the bytes that [`save`] would, and flushes the writer.
///
/// ```
/// use rankwise::{npy, prelude::*};
///
/// let mut bytes = Vec::new();
/// npy::write(&mut bytes, &Tensor::from([true]))?;
/// assert!(bytes.starts_with(b"\x93NUMPY"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the writer fails, or the elements are `bf16`, which NumPy lacks.
pub fn write(mut writer: impl Write, tensor: &(impl Savable + ?Sized)) -> Result<(), FileError> {
    writer.write_all(&header::encode(&tensor.saved_header())?)?;
    tensor.write_elements(&mut writer)?;
    // A buffered writer that is dropped would hide its last error.
    Ok(writer.flush()?)
}
