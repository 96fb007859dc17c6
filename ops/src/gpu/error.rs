//! The one error type for devices.

use crate::Error;
use alloc::{format, string::String, string::ToString};
use core::fmt;

/// Why a device could not do its work. The message names the operation and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GpuError {
    kind: ErrorKind,
    message: String,
}

/// The cause of a [`GpuError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// There is no graphics card or software driver that can be opened.
    NoAdapter,
    /// The device or the host has no room for a tensor.
    OutOfMemory,
    /// The device was reset, removed or destroyed, and its tensors are gone.
    DeviceLost,
    /// A tensor has more bytes than the device allows for one.
    TooLarge,
    /// The extents, the element type or the buffer are not valid for a tensor on a GPU.
    InvalidArgument,
    /// wgpu refused the work, for example on a buffer of another device or one that was destroyed.
    Refused,
}

impl GpuError {
    pub(super) fn new(kind: ErrorKind, op: &'static str, cause: impl fmt::Display) -> Self {
        let message = format!("{op}: {cause}");
        Self { kind, message }
    }

    /// The kind of the failure, which a program can match on.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl From<Error> for GpuError {
    fn from(error: Error) -> Self {
        let kind = match error {
            Error::OutOfMemory { .. } => ErrorKind::OutOfMemory,
            Error::TooLarge { .. } => ErrorKind::TooLarge,
            _ => ErrorKind::InvalidArgument,
        };
        let message = error.to_string();
        Self { kind, message }
    }
}

impl fmt::Display for GpuError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl core::error::Error for GpuError {}
