//! Saves to a path. A regular file is replaced in one step, so that a failure leaves the old file
//! whole. A pipe or a device is written directly.

use super::temporary::Temporary;
use super::{ErrorKind, FileError, Place};
use alloc::{format, vec::Vec};
use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// What a save writes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sink {
    /// An empty file, in which the writer may seek.
    NewFile,
    /// A pipe, a device or an open descriptor, which takes its bytes only in order.
    Stream,
}

/// Calls `write` to fill a temporary file beside `path`, and then renames that file to `path`. As
/// with `fs::write`, symbolic links are followed, and a file that may not be written is refused.
pub(crate) fn save(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>, Sink) -> Result<(), FileError>,
) -> Result<(), FileError> {
    let fill = |file: &File, sink| {
        let mut writer = BufWriter::with_capacity(1 << 18, file);
        write(&mut writer, sink)?;
        Ok(writer.flush()?)
    };
    Place::file(path).run(|| {
        let mut chain = chain_of_links(std::path::absolute(path)?);
        #[cfg(unix)]
        if let Some(stream) = chain.iter().find_map(|link| super::unix::descriptor(link)) {
            return fill(&stream?, Sink::Stream);
        }
        let target = chain.pop().expect("the chain starts with the path");
        let folder = target.parent().unwrap_or(&target);
        let blame_folder = |action: &str, error: io::Error| {
            let cause = format!("cannot {action} the folder {}: {error}", folder.display());
            FileError::new(ErrorKind::Io(error.kind()), cause)
        };

        // Open the old file for writing, without truncating it. That changes nothing, but fails if
        // we may not write to it, which a rename would not check.
        let old = match File::options().write(true).open(path) {
            Ok(old) => match old.metadata()? {
                metadata if metadata.is_file() => Some(metadata),
                _ => return fill(&old, Sink::Stream),
            },
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            // Looking up `.` in the folder tells whether the folder itself is in the way.
            Err(error) if fs::metadata(folder.join(".")).is_err() => {
                return Err(blame_folder("enter", error));
            }
            Err(error) => return Err(error.into()),
        };
        let new = Temporary::beside(&target, old.is_some())
            .map_err(|error| blame_folder("create a file in", error))?;
        if let Some(old) = &old {
            copy_access(old, &new.file)?;
        }
        fill(&new.file, Sink::NewFile)?;
        if old.is_some() {
            // A full disk may be reported only when the data is synced. Find that out now, while
            // the old file still exists.
            new.file.sync_data()?;
        }
        new.rename_to(&target)
            .map_err(|error| blame_folder("replace a file in", error))
    })
}

/// `path`, and then each path that its symbolic links lead to. The last one need not exist.
fn chain_of_links(path: PathBuf) -> Vec<PathBuf> {
    const LONGEST_CHAIN: usize = 64;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    core::iter::successors(Some(path), follow)
        .take(LONGEST_CHAIN)
        .collect()
}

/// Gives the `new` file the permissions of the `old` one, and on Unix its owner and group too.
fn copy_access(old: &Metadata, new: &File) -> io::Result<()> {
    #[cfg(unix)]
    return super::unix::copy_access(old, new);
    #[cfg(not(unix))]
    new.set_permissions(old.permissions())
}
