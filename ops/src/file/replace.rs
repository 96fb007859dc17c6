//! Writes a file so that a failure leaves the old one whole.

use super::{FileError, Place};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// Has `write` fill a new file beside `path`, which then takes its place. Links and permissions
/// count as they do for `fs::write`.
pub(crate) fn replace(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> Result<(), FileError>,
) -> Result<(), FileError> {
    let fill = |file: &File| {
        let mut writer = BufWriter::with_capacity(1 << 18, file);
        write(&mut writer)?;
        Ok(writer.flush()?)
    };
    Place::file(path).run(|| {
        // Opening it changes nothing, and refuses a file that may not be written.
        let permissions = match File::options().write(true).open(path) {
            Ok(old) => match old.metadata()? {
                metadata if metadata.is_file() => Some(metadata.permissions()),
                // A pipe or a device must stay what it is.
                _ => return fill(&old),
            },
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error.into()),
        };
        let target = std::path::absolute(follow_links(path))?;
        // tempfile's own way of creating a file would let only its owner read it.
        let new = tempfile::Builder::new().make_in(target.parent().unwrap_or(&target), |name| {
            File::create_new(name)
        })?;
        if let Some(permissions) = &permissions {
            new.as_file().set_permissions(permissions.clone())?;
        }
        fill(new.as_file())?;
        if permissions.is_some() {
            // A full disk may show only now, while the old file is still there.
            new.as_file().sync_data()?;
        }
        new.persist(&target).map_err(|failure| failure.error)?;
        Ok(())
    })
}

/// Where a chain of symbolic links ends, which need not exist.
fn follow_links(path: &Path) -> PathBuf {
    const LONGEST_CHAIN: usize = 64;
    let mut path = path.to_path_buf();
    for _ in 0..LONGEST_CHAIN {
        let Ok(next) = fs::read_link(&path) else {
            break;
        };
        path.pop();
        path.push(next);
    }
    path
}
