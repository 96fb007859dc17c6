//! The buffer behind a tensor, or the failure that took its place.

use super::device::whole_words;
use super::error::GpuError;
use super::handle::Gpu;
use super::shader::bindings::bind;
use std::sync::OnceLock;
use wgpu::BufferUsages;

/// The memory of one tensor.
pub(super) struct Storage {
    pub gpu: Gpu,
    /// The buffer, or the failure to make one, which marks the tensor.
    bound: Result<BoundBuffer, GpuError>,
    /// The first write that failed, which marks the tensor too. Any of its mutable views may set it.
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
    /// `bytes` of zeros, or a marked storage if the device cannot give them.
    pub fn new(op: &'static str, gpu: &Gpu, bytes: usize) -> Self {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        Self::over(op, gpu, bytes, || gpu.guarded().buffer(bytes, usage))
    }

    /// The first `bytes` of the buffer that `buffer` returns. The storage is marked if those are
    /// beyond the device's limit, or if the buffer is of another device or has been destroyed.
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
        // A write from a marked source names the first cause, so it comes before the other failure.
        match (self.failed_write.get(), &self.bound) {
            (None, Ok(bound)) => Ok(bound),
            (Some(failure), _) | (_, Err(failure)) => Err(failure.clone()),
        }
    }

    /// The buffer, unless the tensor is marked.
    pub fn buffer(&self) -> Result<&wgpu::Buffer, GpuError> {
        Ok(&self.bound()?.buffer)
    }

    /// Marks the tensor if a write to it has failed, unless that only repeats its lack of a buffer.
    pub fn record(&self, written: Result<(), GpuError>) {
        if let Err(failure) = written
            && self.bound.as_ref().err() != Some(&failure)
        {
            self.failed_write.get_or_init(|| failure);
        }
    }
}
