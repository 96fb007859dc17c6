//! Brings any axis of any layout into the form that the convolution takes.
//!
//! A lane is the run of elements along the axis at one position of the other axes. The convolution
//! wants lanes as the columns of a matrix. So the tensor is cut into bands of lanes, and each band
//! that is not yet such a matrix is copied into one, which is small enough to stay in the cache.

use super::convolve::bytes_of_weights;
use super::element::ResizeElement;
use crate::__ops::with_room;
use crate::{DynRank, Error, Reshape, Split, TensorRef, ViewMut};
use alloc::vec::Vec;
use fast_image_resize::FilterType;

/// The size of a band. The weights are computed again for each, so it should not be much smaller.
const BAND_BYTES: usize = 1 << 20;
/// The lanes that the widest vector instructions of the convolution take at once.
const VECTOR_LANES: usize = 32;
/// A contiguous matrix of at least this many elements is convolved where it lies. Computing the
/// weights again for it then costs less than copying it into a band.
const LARGE_MATRIX: usize = 1 << 15;

/// Fills `target`, whose extents differ from those of `source` only on `axis`. Neither is empty.
pub fn resample<T: ResizeElement>(
    op: &'static str,
    source: &TensorRef<T, DynRank>,
    target: &mut TensorRef<T, DynRank>,
    axis: usize,
    kernel: FilterType,
) -> Result<(), Error> {
    let (from, to) = (source.extent(axis), target.extent(axis));
    let lanes = (BAND_BYTES / size_of::<T>() / from.max(to)).max(VECTOR_LANES);
    let lanes = lanes.min(source.len() / from);
    let mut bands = Bands {
        axis,
        kernel,
        lanes,
        // Both buffers are allocated now, with room for the largest band, so that nothing can fail
        // once we have begun to write.
        read: with_room(op, lanes * from)?,
        written: with_room(op, lanes * to)?,
    };
    // fast_image_resize aborts if it cannot allocate its weights, so we ask for that much first and
    // give it back. The optimizer would remove an allocation that it can see is not used.
    core::hint::black_box(with_room::<u8>(op, bytes_of_weights(kernel, from, to))?);
    bands.split(source, target);
    Ok(())
}

struct Bands<T> {
    axis: usize,
    kernel: FilterType,
    /// The most lanes in a band that has to be copied.
    lanes: usize,
    read: Vec<T>,
    written: Vec<T>,
}

impl<T: ResizeElement> Bands<T> {
    /// Cuts both sides along the outermost of the other axes, until the parts are bands.
    fn split(&mut self, source: &TensorRef<T, DynRank>, target: &mut TensorRef<T, DynRank>) {
        let (axis, extents) = (self.axis, source.extents());
        let Some(cut) = (0..extents.len()).find(|&other| other != axis && extents[other] > 1)
        else {
            return self.convolve(source, target);
        };
        let lanes = source.len() / extents[axis];
        let width: usize = extents[axis + 1..].iter().product();
        let needs_no_copy = source.as_slice().is_some() && target.as_slice().is_some();
        let matrix = width * extents[axis].max(target.extent(axis));
        let step = if cut < axis && width >= VECTOR_LANES && matrix >= LARGE_MATRIX {
            1
        } else if lanes <= self.lanes || cut > axis && needs_no_copy && u32::try_from(lanes).is_ok()
        {
            return self.convolve(source, target);
        } else {
            match self.lanes / (lanes / extents[cut]) {
                step @ ..VECTOR_LANES => step.max(1),
                step => step - step % VECTOR_LANES,
            }
        };
        for start in (0..extents[cut]).step_by(step) {
            let part = start..extents[cut].min(start + step);
            self.split(
                &source.slice_axis(cut, part.clone()),
                &mut target.view_mut().slice_axis(cut, part),
            );
        }
    }

    /// Resamples one band.
    fn convolve(&mut self, source: &TensorRef<T, DynRank>, target: &mut TensorRef<T, DynRank>) {
        let lanes = source.len() / source.extent(self.axis);
        // Move `axis` to the front. The order of the other axes does not matter, so we rotate them.
        // Copying a row-major band is then a plain transpose of a matrix, however many channels it
        // has.
        let order: Vec<_> = (self.axis..source.rank()).chain(0..self.axis).collect();
        let order = crate::Permutation::new(&order);
        let (source, mut target) = (source.permute(order), target.view_mut().permute(order));
        let columns = match source.as_slice() {
            Some(columns) => columns,
            None => {
                buffer_like(&mut self.read, &source).assign(&source);
                &self.read[..source.len()]
            }
        };
        if let Some(result) = target.as_mut_slice() {
            return T::convolve_columns(columns, result, lanes, self.kernel);
        }
        let mut result = buffer_like(&mut self.written, &target);
        let elements = result.as_mut_slice().expect("a buffer is row-major");
        T::convolve_columns(columns, elements, lanes, self.kernel);
        target.assign(&result);
    }
}

/// The start of `buffer`, as a row-major tensor with the extents of `band`.
fn buffer_like<'a, T: ResizeElement>(
    buffer: &'a mut Vec<T>,
    band: &TensorRef<T, DynRank>,
) -> ViewMut<'a, T, DynRank> {
    buffer.resize(buffer.len().max(band.len()), T::default());
    ViewMut::from_slice(&mut buffer[..band.len()], band.shape()).expect("the lengths agree")
}
