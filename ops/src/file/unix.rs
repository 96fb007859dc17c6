//! The parts of saving that only Unix has: owners, groups, and paths that name open descriptors.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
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

/// Gives the `new` file the owner, the group and the mode of the `old` one, as far as this process
/// is allowed to.
pub(super) fn copy_access(old: &Metadata, new: &File) -> io::Result<()> {
    // Only root may give a file away, but any member of a group may choose that group.
    let _ = fchown(new, Some(old.uid()), Some(old.gid()))
        .or_else(|_| fchown(new, None, Some(old.gid())));
    let mut mode = old.mode();
    if new.metadata()?.gid() != old.gid() {
        // The new file belongs to another group, which must not inherit the old group's
        // permissions. It gets the same permissions as all other users.
        mode = mode & !0o070 | (mode & 0o007) << 3;
    }
    new.set_permissions(Permissions::from_mode(mode))
}
