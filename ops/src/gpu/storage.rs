//! The buffer that holds a tensor's elements, and the error of any device failure that affected it.
//!
//! A tensor that stores such an error is called *marked*. Asking for its buffer returns the error.

use super::device::whole_words;
use super::error::GpuError;
use super::handle::Gpu;
use super::shader::bindings::bind;
use std::sync::OnceLock;
use wgpu::BufferUsages;

/// The memory of one tensor.
pub(super) struct Storage {
    pub gpu: Gpu,
    /// The buffer, or the error from creating it. An error here marks the tensor.
    bound: Result<BoundBuffer, GpuError>,
    /// The error of the first write that failed, which also marks the tensor. It is a `OnceLock`
    /// because mutable views set it through a shared reference.
    failed_write: OnceLock<GpuError>,
    /// How many bytes the tensor has, from the start of the buffer.
    pub bytes: usize,
}

/// A buffer, with the bind groups through which the shader reads it and writes it.
pub(super) struct BoundBuffer {
    pub buffer: wgpu::Buffer,
    pub as_source: wgpu::BindGroup,
    pub as_target: wgpu::BindGroup,
}

impl Storage {
    /// Allocates `bytes` bytes of zeros. If the device cannot allocate them, the storage is marked.
    pub fn new(op: &'static str, gpu: &Gpu, bytes: usize) -> Self {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        Self::over(op, gpu, bytes, || gpu.guarded().buffer(bytes, usage))
    }

    /// Uses the first `bytes` bytes of the buffer that `buffer` returns. The storage is marked if
    /// that size is beyond the device's limit, or if the buffer belongs to another device or has
    /// been destroyed.
    pub fn over(
        op: &'static str,
        gpu: &Gpu,
        bytes: usize,
        buffer: impl Fn() -> wgpu::Buffer,
    ) -> Self {
        let device = gpu.guarded();
        let bound = device.check_limit(op, bytes).and_then(|()| {
            let (layouts, size) = (gpu.layouts(op)?, whole_words(bytes));
            device.create(op, || {
                let buffer = buffer();
                BoundBuffer {
                    as_source: bind(device, &layouts.read, &buffer, size),
                    as_target: bind(device, &layouts.write, &buffer, size),
                    buffer,
                }
            })
        });
        Self {
            gpu: gpu.clone(),
            bound,
            failed_write: OnceLock::new(),
            bytes,
        }
    }

    /// The buffer and its bind groups, unless the tensor is marked.
    pub fn bound(&self) -> Result<&BoundBuffer, GpuError> {
        // If both errors are set, report that of the write. It was passed on from a marked source,
        // so it is the original cause.
        match (self.failed_write.get(), &self.bound) {
            (None, Ok(bound)) => Ok(bound),
            (Some(failure), _) | (_, Err(failure)) => Err(failure.clone()),
        }
    }

    /// The buffer, unless the tensor is marked.
    pub fn buffer(&self) -> Result<&wgpu::Buffer, GpuError> {
        Ok(&self.bound()?.buffer)
    }

    /// Marks the tensor if `written` is an error. The error from creating this storage's own buffer
    /// is ignored, because it is already stored.
    pub fn record(&self, written: Result<(), GpuError>) {
        if let Err(failure) = written
            && self.bound.as_ref().err() != Some(&failure)
        {
            self.failed_write.get_or_init(|| failure);
        }
    }
}
