//! Moves tensors to and from a device, either through the host or by sharing a buffer.

use super::device::{Device, WORD, refused, send, whole_words};
use super::error::{ErrorKind, GpuError};
use super::handle::Gpu;
use super::storage::Storage;
use super::tensor::{GpuTensor, GpuView, GpuViewMut};
use crate::__ops::{reported_as, with_room};
use crate::{Element, IntoExtents, Shape, Tensor, TensorRef, Zeroable};
use alloc::{format, string::String};
use bytemuck::CheckedBitPattern;
use std::sync::mpsc;
use wgpu::BufferUsages;

impl Gpu {
    /// Copies a tensor or any view to the device. It does not wait for the copy to arrive.
    ///
    /// # Errors
    /// If an element does not have 1, 2, 4 or 8 bytes, the tensor is beyond the device's limits,
    /// there is no memory for it, or the device is lost.
    pub fn upload<T: Element, S: Shape>(
        &self,
        source: &TensorRef<T, S>,
    ) -> Result<GpuTensor<T, S>, GpuError> {
        let op = "upload";
        check_element::<T>(op)?;
        let tensor = GpuTensor::allocate(op, self, source.shape())?;
        let buffer = tensor.storage.buffer()?;
        let send_all = |elements: &[T]| {
            let bytes = bytemuck::cast_slice(elements);
            let (device, usage) = (
                self.guarded(),
                BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC,
            );
            let staging = device.create(op, || device.buffer(bytes.len(), usage))?;
            device.submit(op, |encoder| send(op, encoder, bytes, &staging, buffer))
        };
        match source.as_slice() {
            Some(elements) => send_all(elements)?,
            None => send_all(source.try_to_tensor().map_err(reported_as(op))?.as_slice())?,
        }
        Ok(tensor)
    }

    /// A tensor of zeros, for example as the target of [`pad_into`](GpuTensor::pad_into).
    ///
    /// # Errors
    /// If the extents disagree with `S`, an element does not have 1, 2, 4 or 8 bytes, the tensor is
    /// beyond the device's limits, there is no memory for it, or the device is lost.
    pub fn zeros<T: Element + Zeroable, S: Shape>(
        &self,
        extents: impl IntoExtents<S>,
    ) -> Result<GpuTensor<T, S>, GpuError> {
        let op = "zeros";
        check_element::<T>(op)?;
        let tensor = GpuTensor::allocate(op, self, extents.into_shape(op)?)?;
        tensor.storage.buffer()?;
        self.guarded().check_alive(op)?;
        Ok(tensor)
    }

    /// Uses the start of a buffer of this device as a tensor in row-major order, with no copy.
    ///
    /// If there is padding between the rows, or the elements do not begin at the start of the
    /// buffer, give extents that include those gaps, and then slice the gaps off.
    ///
    /// ```
    /// use rankwise::{gpu::Gpu, prelude::*};
    ///
    /// let gpu = Gpu::new()?;
    /// let buffer = gpu.upload(&Tensor::from([1_u8, 2, 3, 0, 4, 5, 6, 0]))?.buffer()?.clone();
    /// let rows = gpu.from_buffer::<u8, _>(buffer, shape![2, 4])?;
    /// assert_eq!(rows.slice(t![.., ..3]).download()?, Tensor::from([[1, 2, 3], [4, 5, 6]]));
    /// # Ok::<(), rankwise::gpu::GpuError>(())
    /// ```
    ///
    /// # Errors
    /// If the buffer belongs to another device, lacks the usage `STORAGE`, or is shorter than the
    /// elements, rounded up to a multiple of 4 bytes. Also if the extents disagree with `S`, an
    /// element does not have 1, 2, 4 or 8 bytes, the tensor is beyond the device's limits, or the
    /// device is lost.
    pub fn from_buffer<T: Element, S: Shape>(
        &self,
        buffer: wgpu::Buffer,
        extents: impl IntoExtents<S>,
    ) -> Result<GpuTensor<T, S>, GpuError> {
        let op = "from_buffer";
        check_element::<T>(op)?;
        let (place, bytes) = GpuTensor::<T, S>::measure(op, extents.into_shape(op)?)?;
        self.guarded().check_limit(op, bytes)?;
        let (usage, size, needed) = (buffer.usage(), buffer.size(), whole_words(bytes));
        if !usage.contains(BufferUsages::STORAGE) {
            let cause = format!("the buffer needs the usage STORAGE, and has {usage:?}");
            return Err(invalid(op, cause));
        } else if bytes == 0 {
            // An empty buffer cannot be bound, and there is nothing in it to share.
            return Ok(GpuTensor::allocate(op, self, place.layout.shape())?);
        } else if size < needed {
            let cause = format!(
                "the buffer has {size} bytes, and the elements need {needed}, which is rounded up to a multiple of {WORD}"
            );
            return Err(invalid(op, cause));
        }
        let storage = Storage::over(op, self, bytes, || buffer.clone());
        storage.buffer()?;
        self.guarded().check_alive(op)?;
        Ok(GpuTensor::new(storage, place))
    }
}

fn invalid(op: &'static str, cause: String) -> GpuError {
    GpuError::new(ErrorKind::InvalidArgument, op, cause)
}

fn check_element<T>(op: &'static str) -> Result<(), GpuError> {
    match size_of::<T>() {
        1 | 2 | 4 | 8 => Ok(()),
        size => {
            let cause =
                format!("an element has {size} bytes, and on a GPU it must have 1, 2, 4 or 8");
            Err(invalid(op, cause))
        }
    }
}

impl<T, S: Shape> GpuTensor<T, S> {
    /// The buffer, which holds the elements in row-major order from its first byte. This call does
    /// not wait for the device, because any work that the program submits to the device's queue
    /// runs after the work that is already queued.
    ///
    /// A buffer that rankwise made has the usages `STORAGE`, `COPY_SRC` and `COPY_DST`, and its
    /// size is rounded up to a multiple of 4 bytes. A clone of the buffer stays valid after the
    /// tensor is dropped.
    ///
    /// # Errors
    /// If a failure of the device has marked the tensor, or the device is lost.
    pub fn buffer(&self) -> Result<&wgpu::Buffer, GpuError> {
        let buffer = self.storage.buffer()?;
        self.gpu().guarded().check_alive("buffer")?;
        Ok(buffer)
    }
}

macro_rules! download {
    ($($kind:ty),*) => {$(
        impl<T, S: Shape> $kind {
            /// Waits for the device, and copies the elements into a tensor on the host.
            ///
            /// Each primitive and each `bytemuck::Pod` type is a `CheckedBitPattern`.
            ///
            /// # Errors
            /// If a failure of the device has marked the tensor, the device is lost, or there is no
            /// room for the copy. Also if a shared buffer holds bytes that are not a valid `T`,
            /// such as a 2 for a `bool`.
            pub fn download(&self) -> Result<Tensor<T, S>, GpuError>
            where
                T: Element + CheckedBitPattern,
            {
                download(self.view())
            }
        }
    )*};
}
download!(GpuTensor<T, S>, GpuView<'_, T, S>, GpuViewMut<'_, T, S>);

fn download<T: Element + CheckedBitPattern, S: Shape>(
    view: GpuView<T, S>,
) -> Result<Tensor<T, S>, GpuError> {
    let (op, buffer) = ("download", view.storage.buffer()?);
    let start = view.place.first.unsigned_abs() * size_of::<T>();
    let is_ready = view.place.layout.is_row_major()
        && start.is_multiple_of(WORD)
        && buffer.usage().contains(BufferUsages::COPY_SRC);
    if !is_ready {
        return download(view.build(op, view.shape(), view.reading())?.view());
    }
    let mut elements = with_room(op, view.len())?;
    let bytes = view.len() * size_of::<T>();
    let fetched = fetch(op, view.gpu().guarded(), buffer, start, bytes)?;
    if bytes > 0 {
        let typed = bytemuck::checked::try_cast_slice(&fetched[..bytes]).map_err(|_| {
            let name = core::any::type_name::<T>();
            invalid(
                op,
                format!("the buffer holds bytes that are not a valid `{name}`"),
            )
        })?;
        elements.extend_from_slice(typed);
    }
    Ok(Tensor::from_vec(elements, view.shape())?)
}

/// Copies `bytes` bytes of `buffer` from the offset `start` to a new buffer, waits for the device,
/// and maps that copy. The size of the copy is rounded up to whole words.
fn fetch(
    op: &'static str,
    device: &Device,
    buffer: &wgpu::Buffer,
    start: usize,
    bytes: usize,
) -> Result<wgpu::BufferView, GpuError> {
    let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
    let staging = device.create(op, || device.buffer(bytes, usage))?;
    device.submit(op, |encoder| {
        let size = bytes.next_multiple_of(WORD) as u64;
        encoder.copy_buffer_to_buffer(buffer, start as u64, &staging, 0, size);
        Ok(())
    })?;
    device.guard(op, || {
        let (sender, receiver) = mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |_| _ = sender.send(()));
        device.wait(op)?;
        // Another thread that waits for the device may be the one that finishes the mapping, so
        // wait for the callback too. If the mapping has failed, `get_mapped_range` returns an
        // error.
        _ = receiver.recv();
        staging
            .get_mapped_range(..)
            .map_err(|error| refused(op, error))
    })
}
