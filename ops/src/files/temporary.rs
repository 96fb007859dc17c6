//! Replaces a file in one step, through a temporary file that has the same permissions.

use alloc::format;
use std::fs::{self, File};
use std::{io, path::Path};
use tempfile::{Builder, NamedTempFile};

/// A file that is deleted unless it is renamed into place.
pub(crate) struct Temporary(pub(crate) NamedTempFile);

impl Temporary {
    /// Creates a file such as `x.npy.k3XbQ7.tmp` beside `target`, so that whoever finds it after a
    /// kill can tell what it was meant to be. It is open to the same users as the `old` file.
    pub(crate) fn beside(target: &Path, suffix: &str, old: Option<&File>) -> io::Result<Self> {
        /// The target's name is cut to this many bytes, because the whole name has a limit too.
        const LONGEST_PREFIX: usize = 128;
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let prefix = format!("{}.", &name[..name.floor_char_boundary(LONGEST_PREFIX)]);

        let mut options = File::options();
        options.read(true).write(true).create_new(true);
        // The file stays closed to other users until it has been given the old permissions.
        #[cfg(unix)]
        if old.is_some() {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let folder = target.parent().unwrap_or(target);
        let new = (Builder::new().prefix(&prefix).suffix(suffix))
            .make_in(folder, |path| options.open(path))?;
        if let Some(old) = old {
            copy_access(old, new.as_file())?;
        }
        Ok(Self(new))
    }

    pub(crate) fn file(&self) -> &File {
        self.0.as_file()
    }

    /// On Windows, tempfile's own `persist` cannot replace a file that a reader has open.
    pub(crate) fn rename_to(&mut self, target: &Path) -> io::Result<()> {
        fs::rename(self.0.path(), target)?;
        self.0.disable_cleanup(true);
        Ok(())
    }
}

/// Refuses a read-only file. Opening it for writing does that too, but not for root.
pub(crate) fn check_writable(file: &File) -> io::Result<()> {
    if file.metadata()?.permissions().readonly() {
        let kind = io::ErrorKind::PermissionDenied;
        return Err(io::Error::new(kind, "the file is read-only"));
    }
    Ok(())
}

/// Waits until the contents of `file` are on the disk, if its file system offers that.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    unless_unsupported(file.sync_data())
}

/// Ignores the errors with which a share says that it does not have an operation at all.
fn unless_unsupported(result: io::Result<()>) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, Unsupported};
    /// These are `ENOTTY` and `ENOTSUP` on macOS and `ERROR_INVALID_FUNCTION` and
    /// `ERROR_NOT_SUPPORTED` on Windows, for which the standard library has no kind.
    const CODES: &[i32] = cfg_select! {
        target_vendor = "apple" => &[25, 45],
        windows => &[1, 50],
        _ => &[],
    };
    result.or_else(|error| match (error.kind(), error.raw_os_error()) {
        (InvalidInput | Unsupported, _) => Ok(()),
        (_, Some(code)) if CODES.contains(&code) => Ok(()),
        _ => Err(error),
    })
}

/// Gives the `new` file the permissions of the `old` one. On Unix it gets the owner and the group
/// too, as far as this process is allowed to choose them.
fn copy_access(old: &File, new: &File) -> io::Result<()> {
    let metadata = old.metadata()?;
    #[cfg(not(unix))]
    let permissions = metadata.permissions();
    #[cfg(unix)]
    let permissions = {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
        let (owner, group, made) = (metadata.uid(), metadata.gid(), new.metadata()?);
        // Only root may give a file away, but any member of a group may choose that group.
        let keeps_group = (made.uid(), made.gid()) == (owner, group) || {
            let _ =
                fchown(new, Some(owner), Some(group)).or_else(|_| fchown(new, None, Some(group)));
            new.metadata()?.gid() == group
        };
        #[cfg(target_os = "linux")]
        copy_access_list(keeps_group.then_some(old), new)?;
        let mut mode = metadata.mode();
        if !keeps_group {
            // The new file belongs to another group, which must not inherit the old group's
            // permissions. It gets only those that all other users had too.
            mode &= !0o070 | (mode & 0o007) << 3;
        }
        fs::Permissions::from_mode(mode)
    };
    match unless_unsupported(new.set_permissions(permissions)) {
        // Some shares give every file the same mode, and refuse to change it.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(()),
        result => result,
    }
}

/// Gives `new` the access control list of `old`, or none. Without its list, a file's mode would
/// grant the whole group what the list granted single users. A list that `new` has inherited from
/// its folder could let in users whom `old` kept out.
#[cfg(target_os = "linux")]
fn copy_access_list(old: Option<&File>, new: &File) -> io::Result<()> {
    use rustix::fs::{XattrFlags, fgetxattr, fgetxattr_query, fremovexattr, fsetxattr};
    const NAME: &str = "system.posix_acl_access";
    let len_in = |file: &File| fgetxattr_query(file, NAME).ok();
    if let Some((old, len)) = old.zip(old.and_then(len_in)) {
        let mut list = alloc::vec![0_u8; len];
        let len = fgetxattr(old, NAME, &mut list[..])?;
        fsetxattr(new, NAME, &list[..len], XattrFlags::empty())?;
    } else if len_in(new).is_some() {
        fremovexattr(new, NAME)?;
    }
    Ok(())
}
