//! Tensors of any kind, as input to a file.

use super::{ErrorKind, FileError, Header, Place};
use crate::__ops::for_each_run;
use crate::{AnyTensor, AsView, DynRank, ElementType, Split, Storable, View};
use alloc::{collections::BTreeSet, vec::Vec};
use std::io::{self, Write};

/// What can be saved: a tensor or view of any [`Storable`] and any strides, or an [`AnyTensor`].
///
/// An archive takes a list of `&dyn Savable`, so its tensors may differ in type and shape.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved",
    label = "expected a tensor or a view of `bool`, floats, integers of a fixed width, or with the feature `complex` complex numbers"
)]
pub trait Savable: Sealed {}

pub trait Sealed {
    fn saved_type(&self) -> ElementType;

    fn saved_extents(&self) -> Vec<usize>;

    /// Writes the elements in row-major order, little-endian.
    fn write_elements(&self, writer: &mut dyn Write) -> io::Result<()>;

    fn saved_header(&self) -> Header {
        Header {
            element: Ok(self.saved_type()),
            extents: self.saved_extents(),
            fortran_order: false,
            swapped: cfg!(target_endian = "big"),
        }
    }
}

#[diagnostic::do_not_recommend]
impl<A: AsView<Elem: Storable> + ?Sized> Savable for A {}
impl<A: AsView<Elem: Storable> + ?Sized> Sealed for A {
    fn saved_type(&self) -> ElementType {
        A::Elem::ELEMENT_TYPE
    }

    fn saved_extents(&self) -> Vec<usize> {
        self.as_view().extents().to_vec()
    }

    fn write_elements(&self, writer: &mut dyn Write) -> io::Result<()> {
        write_in_pieces(writer, self.as_view().into_dyn())
    }
}

/// Writes the elements of `view`. `for_each_run` cannot be stopped early, so a large view is split
/// in halves until the pieces are small. After an error, only the rest of one piece is then visited
/// in vain.
fn write_in_pieces<T: Storable>(writer: &mut dyn Write, view: View<T, DynRank>) -> io::Result<()> {
    const LARGEST_PIECE: usize = 1 << 22;
    let outermost = view.extents().iter().position(|&extent| extent > 1);
    if let Some(axis) = outermost.filter(|_| view.len() > LARGEST_PIECE) {
        let half = view.extents()[axis] / 2;
        write_in_pieces(writer, view.slice_axis(axis, ..half))?;
        return write_in_pieces(writer, view.slice_axis(axis, half..));
    }
    let mut outcome = Ok(());
    for_each_run(&view, |run| {
        if outcome.is_ok() {
            outcome = write_little_endian(writer, run);
        }
    });
    outcome
}

fn write_little_endian<T: Storable>(writer: &mut dyn Write, run: &[T]) -> io::Result<()> {
    let bytes: &[u8] = bytemuck::cast_slice(run);
    if cfg!(target_endian = "little") {
        return writer.write_all(bytes);
    }
    bytes.chunks(1 << 16).try_for_each(|block| {
        let mut block = block.to_vec();
        block
            .chunks_mut(size_of::<T::Part>())
            .for_each(<[u8]>::reverse);
        writer.write_all(&block)
    })
}

impl Savable for AnyTensor {}
impl Sealed for AnyTensor {
    #[inline]
    fn saved_type(&self) -> ElementType {
        self.element_type()
    }

    #[inline]
    fn saved_extents(&self) -> Vec<usize> {
        self.extents().to_vec()
    }

    #[inline]
    fn write_elements(&self, writer: &mut dyn Write) -> io::Result<()> {
        with_tensor!(self, tensor => tensor.write_elements(writer))
    }
}

/// Refuses a name that is given twice, or one that the format cannot hold. For such a name, `fault`
/// returns the reason.
pub(crate) fn check_names(
    tensors: &[(&str, &dyn Savable)],
    fault: fn(&str) -> Option<&'static str>,
) -> Result<(), FileError> {
    let mut seen = BTreeSet::new();
    tensors.iter().try_for_each(|&(name, _)| {
        let repeated = (!seen.insert(name)).then_some("the name is given twice");
        Place::default().tensor(name).run(|| {
            repeated.or(fault(name)).map_or(Ok(()), |cause| {
                Err(FileError::new(ErrorKind::InvalidName, cause))
            })
        })
    })
}
