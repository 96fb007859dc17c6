//! The one error type for Zarr arrays.

use alloc::string::{String, ToString};
use core::fmt;

/// Why a Zarr array or group could not be opened, made, read or written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// An argument is wrong, or a result is too large. This holds the error that the same call on a
    /// tensor would return. Nothing has been read or written.
    Argument(crate::Error),
    /// The store has failed, or does not hold what it should.
    #[non_exhaustive]
    Store {
        /// The path or the address of the array, without any password or query.
        store: String,
        /// The key of the chunk or the shard, such as `c/0/3`, if the error concerns one.
        chunk: Option<String>,
        /// The kind of the failure, which a program can match on.
        kind: ErrorKind,
        /// A description of the failure for people to read.
        cause: String,
    },
}

/// The cause of an [`Error::Store`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The operating system, the network or a server has failed or refused.
    Io,
    /// The location holds neither an array nor a group.
    NotFound,
    /// There is already an array, a group, or the chunks of an array that has lost its metadata.
    AlreadyExists,
    /// There is a group in place of an array or the reverse, or the element type, the shape or the
    /// names of the axes are not those that were asked for.
    Mismatch,
    /// A chunk, a shard or the metadata is damaged or truncated.
    Malformed,
    /// The array uses an unknown codec, or its store cannot be written to, or the store cannot keep
    /// a write from undoing another writer's changes.
    Unsupported,
    /// A chunk, a shard or an extent is too large for this machine, or a shard has too many chunks.
    TooLarge,
}

impl ErrorKind {
    /// An error of this kind. [`Error::in_store`] adds the store and the chunk later.
    pub(super) fn because(self, cause: impl fmt::Display) -> Error {
        Error::Store {
            store: String::new(),
            chunk: None,
            kind: self,
            cause: cause.to_string(),
        }
    }
}

impl Error {
    /// The cause of an [`Error::Store`], and `None` for an [`Error::Argument`].
    pub fn kind(&self) -> Option<ErrorKind> {
        match self {
            Self::Argument(_) => None,
            Self::Store { kind, .. } => Some(*kind),
        }
    }

    /// Puts `subject` before the cause, for an error that is not about the array or the group itself.
    pub(super) fn about(mut self, subject: impl fmt::Display) -> Self {
        if let Self::Store { cause, .. } = &mut self {
            *cause = alloc::format!("{subject}: {cause}");
        }
        self
    }

    pub(super) fn in_store(mut self, name: &str, key: Option<&str>) -> Self {
        if let Self::Store { store, chunk, .. } = &mut self {
            (*store, *chunk) = (name.into(), key.map(Into::into));
        }
        self
    }
}

pub(super) fn io(cause: impl fmt::Display) -> Error {
    ErrorKind::Io.because(cause)
}

pub(super) fn malformed(cause: impl fmt::Display) -> Error {
    ErrorKind::Malformed.because(cause)
}

pub(super) fn unsupported(cause: impl fmt::Display) -> Error {
    ErrorKind::Unsupported.because(cause)
}

pub(super) fn too_large(cause: impl fmt::Display) -> Error {
    ErrorKind::TooLarge.because(cause)
}

impl From<crate::Error> for Error {
    fn from(error: crate::Error) -> Self {
        Self::Argument(error)
    }
}

impl fmt::Display for Error {
    #[rustfmt::skip]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Argument(error) => error.fmt(f),
            Self::Store { store, chunk: None, cause, .. } => write!(f, "{store}: {cause}"),
            Self::Store { store, chunk: Some(key), cause, .. } => write!(f, "{store}: chunk `{key}`: {cause}"),
        }
    }
}

impl core::error::Error for Error {}
