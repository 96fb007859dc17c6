//! A whole file in memory.

use super::Place;
use alloc::vec::Vec;

/// The bytes of a whole file: a slice, an array, a `Vec` or a `MappedFile`. Errors about a
/// `MappedFile` name its path.
#[diagnostic::on_unimplemented(
    message = "expected the bytes of a file, found `{Self}`",
    label = "not a slice of bytes or a `MappedFile`"
)]
pub trait Contents: Sealed {}

pub trait Sealed: AsRef<[u8]> {
    fn place(&self) -> Place<'_> {
        Place::default()
    }
}

impl Contents for [u8] {}
impl Sealed for [u8] {}

impl<const N: usize> Contents for [u8; N] {}
impl<const N: usize> Sealed for [u8; N] {}

impl Contents for Vec<u8> {}
impl Sealed for Vec<u8> {}

impl<C: Contents + ?Sized> Contents for &C {}
impl<C: Contents + ?Sized> Sealed for &C {
    fn place(&self) -> Place<'_> {
        (**self).place()
    }
}

#[cfg(feature = "mmap")]
impl Contents for crate::MappedFile {}
#[cfg(feature = "mmap")]
impl Sealed for crate::MappedFile {
    fn place(&self) -> Place<'_> {
        Place::file(self.path())
    }
}
