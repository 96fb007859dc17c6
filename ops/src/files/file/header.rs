//! What a file says of a tensor, and whether that is what was asked for.

use super::{ErrorKind, FileError};
use crate::__ops::shape_of;
use crate::{ElementType, Shape, Storable};
use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};
use core::fmt;

/// The element type and extents of a tensor in a file. It is displayed as `f32 [2, 3]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Header {
    pub(crate) element: Result<ElementType, Foreign>,
    pub(crate) extents: Vec<usize>,
    /// Whether the first axis is the one that is contiguous.
    pub(crate) fortran_order: bool,
    /// Whether the bytes of each element are in the opposite order to this machine's.
    pub(crate) swapped: bool,
}

/// An element type that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Foreign {
    name: String,
    /// The feature that would make it readable, if there is one.
    feature: Option<&'static str>,
}

impl Header {
    /// The type of the elements, or `None` if rankwise cannot read them.
    pub fn element_type(&self) -> Option<ElementType> {
        self.element.as_ref().ok().copied()
    }

    /// The extent of each axis.
    pub fn extents(&self) -> &[usize] {
        &self.extents
    }

    /// The value of the field `element` for a type that rankwise lacks.
    pub(crate) fn foreign(name: impl ToString) -> Result<ElementType, Foreign> {
        let (name, feature) = (name.to_string(), None);
        Err(Foreign { name, feature })
    }

    /// The value of the field `element` for a type whose `feature` is off.
    pub(crate) fn needs(
        feature: &'static str,
        name: impl ToString,
    ) -> Result<ElementType, Foreign> {
        let (name, feature) = (name.to_string(), Some(feature));
        Err(Foreign { name, feature })
    }

    pub(crate) fn readable(&self) -> Result<ElementType, FileError> {
        self.element.as_ref().copied().map_err(|foreign| {
            let rule = match foreign.feature {
                Some(feature) => format!("which needs rankwise's feature `{feature}`"),
                None => "but only bool, integers, floats of 16, 32 or 64 bits, and complex numbers of the last two can be read".into(),
            };
            FileError::new(ErrorKind::Unsupported, format_args!("holds {self}, {rule}"))
        })
    }

    /// The number of bytes that the elements take.
    pub(crate) fn byte_len(&self) -> Result<usize, FileError> {
        let size = size_of_element(self.readable()?);
        let mut factors = self.extents.iter();
        let bytes = factors.try_fold(size, |bytes, &extent| bytes.checked_mul(extent.max(1)));
        match bytes.filter(|&bytes| isize::try_from(bytes).is_ok()) {
            Some(_) if self.extents.contains(&0) => Ok(0),
            Some(bytes) => Ok(bytes),
            None => Err(FileError::new(
                ErrorKind::TooLarge,
                format_args!("holds {self}, past the limit of {} bytes", isize::MAX),
            )),
        }
    }

    /// The shape, if this is a `Tensor<T, S>`.
    #[cfg(feature = "npy")]
    pub(crate) fn shape<T: Storable, S: Shape>(&self) -> Result<S, FileError> {
        expect::<T, S>(self.readable()?, &self.extents)
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.element {
            Ok(element) => write!(f, "{element} {:?}", self.extents),
            Err(foreign) => write!(f, "{} {:?}", foreign.name, self.extents),
        }
    }
}

pub(super) fn size_of_element(element: ElementType) -> usize {
    with_type!(element, T => size_of::<T>())
}

/// The shape, if a tensor of this type and these extents is a `Tensor<T, S>`.
pub(super) fn expect<T: Storable, S: Shape>(
    element: ElementType,
    extents: &[usize],
) -> Result<S, FileError> {
    let asked = match (shape_of("load", extents), S::RANK) {
        (Ok(shape), _) if element == T::ELEMENT_TYPE => return Ok(shape),
        (Err(error), None) => return Err(FileError::limit(error)),
        (_, None) => String::new(),
        (_, Some(_)) => spelled(S::STATIC),
    };
    let wanted = T::ELEMENT_TYPE;
    Err(FileError::new(
        ErrorKind::Mismatch,
        format_args!("holds {element} {extents:?}, but {wanted}{asked} was asked for"),
    ))
}

/// The extents as `shape!` spells them, with a space in front, for use in a message.
fn spelled(dims: &[Option<usize>]) -> String {
    let spell = |dim: &Option<usize>| dim.map_or("_".into(), |extent| extent.to_string());
    format!(
        " [{}]",
        dims.iter().map(spell).collect::<Vec<_>>().join(", ")
    )
}
