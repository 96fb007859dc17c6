//! A tensor whose elements have not been read yet from the bytes of its file.

use super::decode::append;
use super::header::{expect, size_of_element};
use super::{ErrorKind, FileError, Header, Place};
use crate::__ops::{Place as Positions, for_each_run, shape_of, with_room};
use crate::{
    AnyTensor, DynRank, ElementType, Error, Extents, Reshape, Shape, Slice, Storable, Tensor,
    TensorRef, View,
};
use alloc::vec::Vec;
use core::{fmt, ops::Deref};

/// A tensor as it lies in the bytes of a file, of which nothing has been read yet.
///
/// [`view_or_copy`](Self::view_or_copy) works on any file, and copies only if it must.
/// [`view`](Self::view) never copies, and [`to_tensor`](Self::to_tensor) always does. Call
/// [`slice`](Self::slice) first to copy only some of the elements.
///
/// ```
/// # #[cfg(feature = "npy")] {
/// use rankwise::{npy, prelude::*};
///
/// let mut bytes = Vec::new();
/// npy::write(&mut bytes, &Tensor::from([[1_u8, 2], [3, 4]]))?;
///
/// let stored = npy::parse(&bytes)?;
/// assert_eq!(stored.view_or_copy::<u8, shape![2, 2]>()?[[1, 0]], 3);
/// assert_eq!(stored.slice(t![.., 1])?.to_tensor::<u8, shape![2]>()?.to_vec(), [2, 4]);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Stored<'a> {
    element: ElementType,
    swapped: bool,
    bytes: &'a [u8],
    /// Where the elements lie in `bytes`. A view would need aligned data, which a file may not have.
    positions: Positions<DynRank>,
    place: Place<'a>,
}

impl<'a> Stored<'a> {
    /// The tensor that `header` describes, whose elements are at the start of `rest`.
    pub(crate) fn new(
        header: &Header,
        rest: &'a [u8],
        place: Place<'a>,
    ) -> Result<Self, FileError> {
        let (element, len) = (header.readable()?, header.byte_len()?);
        let shape: DynRank = shape_of("load", &header.extents).map_err(FileError::limit)?;
        let truncated = || FileError::truncated("the elements", len as u64, rest.len() as u64);
        let bytes = rest.get(..len).ok_or_else(truncated)?;
        let positions = if header.fortran_order {
            let reversed: Vec<usize> = header.extents.iter().rev().copied().collect();
            let reversed = shape_of::<DynRank>("load", &reversed).map_err(FileError::limit)?;
            Positions::whole("load", reversed).map(Reshape::transpose)
        } else {
            Positions::whole("load", shape)
        };
        Ok(Self {
            element,
            swapped: header.swapped && size_of_element(element) > 1,
            bytes,
            positions: positions.map_err(FileError::limit)?,
            place,
        })
    }

    /// The type of the elements.
    pub fn element_type(&self) -> ElementType {
        self.element
    }

    /// The extent of each axis.
    pub fn extents(&self) -> Extents<DynRank> {
        self.positions.layout.shape().extents()
    }

    /// What a [`t!`](crate::t) selects. It reads nothing.
    ///
    /// # Errors
    /// If the slice has more items than there are axes, a step is 0, or an index or a Rust range is
    /// outside its axis.
    pub fn slice(&self, slice: Slice<DynRank, DynRank>) -> Result<Self, Error> {
        let positions = self.positions.slice("slice", &slice)?;
        Ok(Self { positions, ..*self })
    }

    /// The elements, with no copy. Those of a Fortran-order file have column-major strides.
    ///
    /// For `bool` it reads all the bytes of the unsliced tensor, to check them.
    ///
    /// # Errors
    /// If the element type or the shape differs. The kind is [`ErrorKind::NeedsCopy`] if the
    /// elements are not aligned, are not in this machine's byte order, or are `bool`s whose bytes
    /// are not all 0 or 1.
    pub fn view<T: Storable, S: Shape>(&self) -> Result<View<'a, T, S>, FileError> {
        self.place.run(|| {
            let shape = expect::<T, S>(self.element, &self.extents())?;
            if self.positions.layout.is_empty() {
                return View::from_slice(&[], shape).map_err(FileError::limit);
            }
            let reason = match T::elements_in(self.bytes) {
                _ if self.swapped => "are not in this machine's byte order",
                Some(elements) => return Ok(self.over(elements, shape)),
                None if T::ELEMENT_TYPE == ElementType::Bool => "are not all the byte 0 or 1",
                None => "are not aligned",
            };
            Err(FileError::new(
                ErrorKind::NeedsCopy,
                format_args!(
                    "the elements {reason}, so they cannot be viewed: call `view_or_copy()` or `to_tensor()`"
                ),
            ))
        })
    }

    /// The elements of any file: a [`view`](Self::view) where the bytes allow that, and otherwise a
    /// copy as by [`to_tensor`](Self::to_tensor).
    ///
    /// # Errors
    /// If the element type or the shape differs, or a copy is needed and is too large to allocate.
    pub fn view_or_copy<T: Storable, S: Shape>(&self) -> Result<ViewOrCopy<'a, T, S>, FileError> {
        match self.view() {
            Err(error) if error.kind() == ErrorKind::NeedsCopy => {
                self.to_tensor().map(ViewOrCopy::Copy)
            }
            viewed => viewed.map(ViewOrCopy::View),
        }
    }

    /// A copy of the elements, whatever their alignment and byte order. Any byte but 0 is a true
    /// `bool`.
    ///
    /// # Errors
    /// If the element type or the shape differs, or the copy is too large to allocate.
    pub fn to_tensor<T: Storable, S: Shape>(&self) -> Result<Tensor<T, S>, FileError> {
        self.place.run(|| {
            let shape = expect::<T, S>(self.element, &self.extents())?;
            // A view of `bool` would check the bytes of the whole tensor, not only of the slice.
            if T::ELEMENT_TYPE != ElementType::Bool
                && let Ok(view) = self.view()
            {
                return view.try_to_tensor().map_err(FileError::limit);
            }
            let mut data =
                with_room("load", self.positions.layout.len()).map_err(FileError::limit)?;
            self.for_each_run(&mut |bytes| append(&mut data, bytes, self.swapped));
            Tensor::from_vec(data, shape).map_err(FileError::limit)
        })
    }

    /// A copy of the elements, with the element type and the rank that the file has.
    ///
    /// # Errors
    /// If the copy is too large to allocate.
    #[inline]
    pub fn to_any(&self) -> Result<AnyTensor, FileError> {
        with_type!(self.element, T => self.to_tensor::<T, DynRank>().map(AnyTensor::from))
    }

    /// A view with the layout of `positions` over `elements`, which are the whole of `bytes`.
    fn over<E, S: Shape>(&self, elements: &'a [E], shape: S) -> View<'a, E, S> {
        let first = self.positions.first.cast_unsigned();
        View::from_strided(elements, shape, self.positions.layout.strides(), first)
            .expect("there is an element for each position")
    }

    /// Shows the bytes of the elements to `f`, in row-major order.
    fn for_each_run(&self, f: &mut dyn FnMut(&[u8])) {
        fn sized<const N: usize>(stored: &Stored, f: &mut dyn FnMut(&[u8])) {
            let elements = stored.over(
                stored.bytes.as_chunks::<N>().0,
                stored.positions.layout.shape(),
            );
            for_each_run(&elements, |run| f(run.as_flattened()));
        }
        match size_of_element(self.element) {
            1 => sized::<1>(self, f),
            2 => sized::<2>(self, f),
            4 => sized::<4>(self, f),
            8 => sized::<8>(self, f),
            16 => sized::<16>(self, f),
            size => unreachable!("no element takes {size} bytes"),
        }
    }
}

impl fmt::Debug for Stored<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stored")
            .field("element_type", &self.element)
            .field("extents", &self.extents())
            .finish_non_exhaustive()
    }
}

/// The result of [`Stored::view_or_copy`]. It derefs to [`TensorRef`], so it has the methods that read
/// a tensor, and `view()` gives a [`View`] of it.
#[derive(Clone, Debug)]
pub enum ViewOrCopy<'a, T, S: Shape> {
    /// The elements are borrowed from the bytes of the file.
    View(View<'a, T, S>),
    /// The elements could not be viewed, and have been copied.
    Copy(Tensor<T, S>),
}

impl<T, S: Shape> Deref for ViewOrCopy<'_, T, S> {
    type Target = TensorRef<T, S>;

    fn deref(&self) -> &TensorRef<T, S> {
        match self {
            Self::View(view) => view,
            Self::Copy(tensor) => tensor,
        }
    }
}
