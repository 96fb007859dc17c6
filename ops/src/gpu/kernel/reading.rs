//! Describes the source of a write.

use super::conversion::Conversion;
use crate::__ops::{Extension, Padding, Place};
use crate::DynRank;
use crate::gpu::storage::Storage;

/// Where a write gets its elements.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    /// The tensor to read, and the layout of the view within it. If this is `None`, every element
    /// is set to `constant`.
    pub source: Option<(&'a Storage, Place<DynRank>)>,
    /// The position in the source of the target's first element. It may be past the border.
    pub origin: [isize; DynRank::MAX],
    pub border: Extension,
    /// The bytes of the value that a fill or a constant border writes, repeated to fill 8 bytes.
    pub constant: [u8; 8],
    pub conversion: Option<Conversion<'a>>,
}

impl<'a> Reading<'a> {
    /// The source of a fill, which gives the element with these `bytes` at every position.
    pub fn constant(bytes: &[u8]) -> Self {
        Self {
            source: None,
            origin: [0; DynRank::MAX],
            border: Extension::Constant,
            constant: repeated(bytes),
            conversion: None,
        }
    }

    /// The source of a copy from the elements at `place`. `place` must have the target's extents,
    /// unless `padded` is called next.
    pub fn of(storage: &'a Storage, place: Place<DynRank>) -> Self {
        let source = Some((storage, place));
        Self {
            source,
            ..Self::constant(&[])
        }
    }

    /// Changes the source to the window that starts at `origin`, with `padding` for the positions
    /// past the border. The window must have passed `check_window`.
    pub fn padded(mut self, origin: &[isize], padding: Padding) -> Self {
        self.origin[..origin.len()].copy_from_slice(origin);
        (self.border, self.constant) = (padding.border, repeated(padding.constant));
        self
    }

    pub fn converted(self, conversion: Option<Conversion<'a>>) -> Self {
        Self { conversion, ..self }
    }
}

fn repeated(bytes: &[u8]) -> [u8; 8] {
    let mut bytes = bytes.iter().copied().cycle();
    core::array::from_fn(|_| bytes.next().unwrap_or(0))
}
