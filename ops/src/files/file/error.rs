//! The one error type for files.

use crate::Error;
use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::fmt;
#[cfg(feature = "std")]
use std::{
    io,
    path::{Path, PathBuf},
};

/// Why a file could not be read or written. Its message names the path, the tensor and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    #[cfg(feature = "std")]
    path: Option<PathBuf>,
    name: Option<String>,
    cause: String,
}

/// The cause of a [`FileError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The operating system, or a reader or writer, refused.
    #[cfg(feature = "std")]
    Io(io::ErrorKind),
    /// The file is damaged, truncated or of another format.
    Malformed,
    /// The file uses something that rankwise cannot read, or the format cannot hold the tensor's
    /// element type.
    Unsupported,
    /// The tensor has another element type or shape than was asked for.
    Mismatch,
    /// The archive has no tensor of that name.
    NoSuchTensor,
    /// The bytes cannot be viewed where they lie, but they can be copied.
    NeedsCopy,
    /// A name to save is repeated, or the format cannot hold it.
    InvalidName,
    /// A size or the rank is past a limit, or there is not enough memory.
    TooLarge,
}

/// Where a tensor comes from, for messages.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place<'a> {
    #[cfg(feature = "std")]
    pub(crate) path: Option<&'a Path>,
    pub(crate) name: Option<&'a str>,
}

impl<'a> Place<'a> {
    #[cfg(feature = "std")]
    pub(crate) fn file(path: &'a Path) -> Self {
        let (path, name) = (Some(path), None);
        Self { path, name }
    }

    pub(crate) fn tensor(mut self, name: &'a str) -> Self {
        self.name = Some(name);
        self
    }

    /// Runs `f`, and adds this place to its error.
    pub(crate) fn run<R>(self, f: impl FnOnce() -> Result<R, FileError>) -> Result<R, FileError> {
        f().map_err(|error| self.locate(error))
    }

    /// Adds the path and the tensor's name to an error, unless it already has its own.
    pub(crate) fn locate(self, mut error: FileError) -> FileError {
        let details = &mut error.0;
        #[cfg(feature = "std")]
        if details.path.is_none() {
            details.path = self.path.map(Into::into);
        }
        if details.name.is_none() {
            details.name = self.name.map(Into::into);
        }
        error
    }
}

impl FileError {
    pub(crate) fn new(kind: ErrorKind, cause: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            kind,
            #[cfg(feature = "std")]
            path: None,
            name: None,
            cause: cause.to_string(),
        }))
    }

    pub(crate) fn malformed(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Malformed, cause)
    }

    /// The error for a part of a file, `what`, that should take `claimed` bytes where only `left`
    /// remain.
    pub(crate) fn truncated(what: &str, claimed: u64, left: u64) -> Self {
        Self::malformed(format_args!(
            "truncated: {what} should take {claimed} bytes, but only {left} are left"
        ))
    }

    /// The error from building a tensor whose shape has been checked, which only a limit can cause.
    pub(crate) fn limit(error: Error) -> Self {
        Self::new(ErrorKind::TooLarge, error)
    }

    pub(crate) fn no_such_tensor<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> Self {
        const SHOWN: usize = 8;
        let (count, mut shown) = (names.len(), String::new());
        for name in names.take(SHOWN) {
            shown += if shown.is_empty() { ": " } else { ", " };
            shown.extend(["`", name, "`"]);
        }
        let more = if count > SHOWN { " and more" } else { "" };
        Self::new(
            ErrorKind::NoSuchTensor,
            format_args!("not in the file, which holds {count}{shown}{more}"),
        )
    }

    /// The cause, for a program to act on.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file, unless only its bytes were given.
    #[cfg(feature = "std")]
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The tensor, if the error concerns one of an archive.
    pub fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }
}

#[cfg(feature = "std")]
impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Io(error.kind()), error)
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        #[cfg(feature = "std")]
        if let Some(path) = self.path() {
            write!(f, "{}: ", path.display())?;
        }
        if let Some(name) = self.name() {
            write!(f, "tensor `{name}`: ")?;
        }
        f.write_str(&self.0.cause)
    }
}

impl core::error::Error for FileError {}
