//! The parts of saving that only Unix has: mounted files, and paths that name open descriptors.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// The stream that `path` names, if it is an entry of a folder of open descriptors such as
/// `/dev/fd`, to which `/dev/stdout` leads.
///
/// Linux shows such an entry as a link to the file behind the descriptor. Replacing that file would
/// lose what it held, and all that is written to the descriptor afterwards.
pub(super) fn descriptor(path: &Path) -> Option<io::Result<File>> {
    let folder = path.parent()?.canonicalize().ok()?;
    let in_proc = folder.starts_with("/proc") && folder.ends_with("fd");
    if !in_proc && folder != Path::new("/dev/fd") {
        return None;
    }
    let is_ours = !in_proc || fs::canonicalize("/proc/self").is_ok_and(|us| folder.starts_with(us));
    Some(match path.file_name()?.to_str() {
        Some("1") if is_ours => duplicate(io::stdout()),
        Some("2") if is_ours => duplicate(io::stderr()),
        _ => File::options().append(true).open(path),
    })
}

/// A duplicate shares the stream's position, so our bytes come between what the program prints
/// before and after the save.
fn duplicate(mut stream: impl Write + AsFd) -> io::Result<File> {
    stream.flush()?;
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

/// Whether the file `old` has been mounted into `folder` from another file system.
pub(super) fn is_mounted(old: &File, folder: &Path) -> bool {
    let device = |metadata: io::Result<Metadata>| Some(metadata.ok()?.dev());
    (device(old.metadata()).zip(device(folder.metadata()))).is_some_and(|(own, other)| own != other)
}
