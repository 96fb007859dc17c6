//! Writes an archive.

use super::shield::{Failure, Shield, StopsAtFailure};
use super::{SUFFIX, from_zip};
use crate::file::{self, FileError, Place, Savable, Sink, check_names};
use crate::npy;
use alloc::{format, vec::Vec};
use std::io::{Seek, Write};
use std::path::Path;
use zip::{CompressionMethod, DateTime, ZipWriter, write::SimpleFileOptions};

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
/// If the file or its folder cannot be written, a tensor holds `bf16`, which NumPy lacks, or a name
/// is repeated, holds a NUL or is longer than 65,000 bytes.
#[doc(alias("savez", "NpzWriter"))]
pub fn save(path: impl AsRef<Path>, tensors: &[(&str, &dyn Savable)]) -> Result<(), FileError> {
    save_as(path.as_ref(), tensors, CompressionMethod::Stored)
}

/// Like [`save`], but compresses each tensor with deflate, as `numpy.savez_compressed` does.
///
/// # Errors
/// If the file or its folder cannot be written, a tensor holds `bf16`, which NumPy lacks, or a name
/// is repeated, holds a NUL or is longer than 65,000 bytes.
#[doc(alias = "savez_compressed")]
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
    // The date is fixed, so that equal tensors give equal files whatever features zip is built with.
    let options = SimpleFileOptions::default()
        .compression_method(method)
        .last_modified_time(DateTime::default())
        .large_file(true);
    file::save(path, |file, sink| {
        // Check everything before writing anything, because bytes that have gone to a stream cannot
        // be taken back.
        check_names(tensors, fault_in_name)?;
        let members = tensors.iter().map(Member::new);
        let members = members.collect::<Result<Vec<_>, _>>()?;

        let failure = Failure::default();
        let file = Shield::new(file, &failure);
        match sink {
            Sink::NewFile => write(ZipWriter::new(file), &members, options, &failure),
            Sink::Stream => write(ZipWriter::new_stream(file), &members, options, &failure),
        }
    })
}

/// A tensor that NumPy's format can hold, with the header of its `.npy` file.
struct Member<'a> {
    name: &'a str,
    header: Vec<u8>,
    tensor: &'a dyn Savable,
}

impl<'a> Member<'a> {
    fn new(&(name, tensor): &(&'a str, &'a dyn Savable)) -> Result<Self, FileError> {
        let place = Place::default().tensor(name);
        let header = place.run(|| npy::header::encode(&tensor.saved_header()))?;
        Ok(Self {
            name,
            header,
            tensor,
        })
    }
}

fn write(
    mut zip: ZipWriter<impl Write + Seek>,
    members: &[Member],
    options: SimpleFileOptions,
    failure: &Failure,
) -> Result<(), FileError> {
    for member in members {
        Place::default().tensor(member.name).run(|| {
            zip.start_file(format!("{}{SUFFIX}", member.name), options)
                .map_err(from_zip)?;
            let mut writer = StopsAtFailure(&mut zip, failure);
            writer.write_all(&member.header)?;
            Ok(member.tensor.write_elements(&mut writer)?)
        })?;
    }
    zip.finish().map_err(from_zip)?;
    Ok(failure.check()?)
}

fn fault_in_name(name: &str) -> Option<&'static str> {
    if name.contains('\0') {
        Some("the name holds a NUL, at which Python would cut it")
    } else if name.len() > 65_000 {
        // The name and the rest of the member's header must fit in 64 KiB together.
        Some("the name is longer than the limit of 65,000 bytes")
    } else {
        None
    }
}
