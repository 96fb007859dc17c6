//! The buffer behind a tensor, or the failure that took its place.

use super::device::refused;
use super::{ErrorKind, Gpu, GpuError};
use alloc::format;
use wgpu::BufferUsages;

/// The bytes of a word. Shaders and copies between buffers know nothing smaller.
pub(super) const WORD: usize = 4;

/// The memory of one tensor.
pub(super) struct Storage {
    pub gpu: Gpu,
    /// The buffer, or the failure that marks the tensor.
    pub buffer: Result<wgpu::Buffer, GpuError>,
    /// How many bytes the tensor has, from the start of the buffer.
    pub bytes: usize,
}

impl Storage {
    /// `bytes` of zeros, or a marked storage if the device cannot give them.
    pub fn new(op: &'static str, gpu: &Gpu, bytes: usize) -> Self {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let buffer = check_limit(op, gpu, bytes).and_then(|()| allocate(op, gpu, bytes, usage));
        let gpu = gpu.clone();
        Self { gpu, buffer, bytes }
    }

    /// The buffer, unless the tensor is marked.
    pub fn buffer(&self) -> Result<&wgpu::Buffer, GpuError> {
        self.buffer.as_ref().map_err(Clone::clone)
    }

    /// The part of the buffer that a shader may see. A shared buffer can be longer than that.
    pub fn binding(&self) -> Result<wgpu::BufferBinding<'_>, GpuError> {
        Ok(wgpu::BufferBinding {
            buffer: self.buffer()?,
            offset: 0,
            size: wgpu::BufferSize::new(whole_words(self.bytes)),
        })
    }

    /// Marks the tensor if a write to it has failed.
    pub fn record(&mut self, written: Result<(), GpuError>) {
        if let Err(failure) = written {
            self.buffer = Err(failure);
        }
    }
}

/// The size of a buffer for `bytes`. It has at least one word, because an empty one cannot be bound.
pub(super) fn whole_words(bytes: usize) -> u64 {
    bytes.max(1).next_multiple_of(WORD) as u64
}

/// Refuses a tensor that a shader could not see whole.
pub(super) fn check_limit(op: &'static str, gpu: &Gpu, bytes: usize) -> Result<(), GpuError> {
    let limit = gpu.max_tensor_bytes();
    if bytes <= limit {
        return Ok(());
    }
    let cause = format!("a tensor of {bytes} bytes is beyond the device's limit of {limit} bytes");
    Err(GpuError::new(ErrorKind::TooLarge, op, cause))
}

/// A new buffer for `bytes`. One that the host may write is mapped for that.
pub(super) fn allocate(
    op: &'static str,
    gpu: &Gpu,
    bytes: usize,
    usage: BufferUsages,
) -> Result<wgpu::Buffer, GpuError> {
    gpu.guard(op, || {
        Ok(gpu.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some("rankwise"),
            size: whole_words(bytes),
            usage,
            mapped_at_creation: usage.contains(BufferUsages::MAP_WRITE),
        }))
    })
}

/// Records a copy of `bytes` from the host to the start of `target`.
///
/// `Queue::write_buffer` does the same, but it loses the device when there is no memory.
pub(super) fn send(
    op: &'static str,
    gpu: &Gpu,
    encoder: &mut wgpu::CommandEncoder,
    bytes: &[u8],
    target: &wgpu::Buffer,
) -> Result<(), GpuError> {
    let usage = BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC;
    let staging = allocate(op, gpu, bytes.len(), usage)?;
    (staging.get_mapped_range_mut(..))
        .map_err(|error| refused(op, error))?
        .slice(..bytes.len())
        .copy_from_slice(bytes);
    staging.unmap();
    encoder.copy_buffer_to_buffer(&staging, 0, target, 0, staging.size());
    Ok(())
}
