//! Saves to a path. A regular file is replaced in one step, so that a failure leaves the old file
//! whole. A pipe or a device is written directly.

use super::error::{FileError, Place};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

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
        cfg_select! {
            any(unix, windows, target_os = "wasi") => replacing::save(path, fill),
            // tempfile serves no other system.
            _ => fill(&File::create(path)?, Sink::NewFile),
        }
    })
}

#[cfg(any(unix, windows, target_os = "wasi"))]
mod replacing {
    use super::Sink;
    use crate::file::error::{ErrorKind, FileError};
    #[cfg(unix)]
    use crate::file::unix;
    use crate::files::temporary::{Temporary, check_writable, sync};
    use alloc::{format, vec::Vec};
    use std::fs::{self, File};
    use std::io::{self, Read, Seek, SeekFrom};
    use std::path::{Path, PathBuf};

    pub(super) fn save(
        path: &Path,
        fill: impl FnOnce(&File, Sink) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        let mut chain = chain_of_links(std::path::absolute(path)?);
        #[cfg(unix)]
        if let Some(stream) = chain.iter().find_map(|link| unix::descriptor(link)) {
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
            Ok(old) if old.metadata()?.is_file() => Some(old),
            Ok(stream) => return fill(&stream, Sink::Stream),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            // Looking up `.` in the folder tells whether the folder itself is in the way.
            Err(error) if fs::metadata(folder.join(".")).is_err() => {
                return Err(blame_folder("enter", error));
            }
            Err(error) => return Err(error.into()),
        };
        old.as_ref().map(check_writable).transpose()?;

        let mut new = match (Temporary::beside(&target, ".tmp", old.as_ref()), &old) {
            (Ok(new), _) => new,
            // A container often may not write to the folder that a file is mounted into.
            #[cfg(unix)]
            (Err(_), Some(old)) if unix::is_mounted(old, folder) => {
                let new = tempfile::tempfile()?;
                fill(&new, Sink::NewFile)?;
                return Ok(overwrite(old, &new)?);
            }
            (Err(error), _) => return Err(blame_folder("create a file in", error)),
        };
        fill(new.file(), Sink::NewFile)?;
        if old.is_some() {
            // A full disk may be reported only when the data is synced. Find that out now, while
            // the old file still exists.
            sync(new.file())?;
        }
        match (new.rename_to(&target), &old) {
            // No rename can replace a file that is mounted.
            (Err(error), Some(old)) if error.kind() == io::ErrorKind::ResourceBusy => {
                Ok(overwrite(old, new.file())?)
            }
            (renamed, _) => renamed.map_err(|error| blame_folder("replace a file in", error)),
        }
    }

    /// Copies the contents of `new` into `old`. The part past the end of `old` goes first, so that
    /// a full disk is found while the old contents are still whole.
    fn overwrite(mut old: &File, mut new: &File) -> io::Result<()> {
        let (old_len, new_len) = (old.metadata()?.len(), new.metadata()?.len());
        let mut copy = |start: u64, end: u64| {
            old.seek(SeekFrom::Start(start))?;
            new.seek(SeekFrom::Start(start))?;
            io::copy(&mut new.take(end.saturating_sub(start)), &mut old)?;
            sync(old)
        };
        if let Err(error) = copy(old_len, new_len) {
            return old.set_len(old_len).and(Err(error));
        }
        copy(0, old_len.min(new_len))?;
        old.set_len(new_len)
    }

    /// `path`, and then each path that its symbolic links lead to. The last one need not exist.
    fn chain_of_links(path: PathBuf) -> Vec<PathBuf> {
        const LONGEST_CHAIN: usize = 64;
        let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
        core::iter::successors(Some(path), follow)
            .take(LONGEST_CHAIN)
            .collect()
    }
}
