//! The buffer behind a tensor, or the failure that took its place.

use super::device::whole_words;
use super::error::GpuError;
use super::handle::Gpu;
use super::shader::bindings::bind;
use wgpu::BufferUsages;

/// The memory of one tensor.
pub(super) struct Storage {
    pub gpu: Gpu,
    /// The buffer, or the failure that marks the tensor.
    bound: Result<BoundBuffer, GpuError>,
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
        let gpu = gpu.clone();
        Self { gpu, bound, bytes }
    }

    /// The buffer and its bind groups, unless the tensor is marked.
    pub fn bound(&self) -> Result<&BoundBuffer, GpuError> {
        self.bound.as_ref().map_err(Clone::clone)
    }

    /// The buffer, unless the tensor is marked.
    pub fn buffer(&self) -> Result<&wgpu::Buffer, GpuError> {
        Ok(&self.bound()?.buffer)
    }

    /// Marks the tensor if a write to it has failed.
    pub fn record(&mut self, written: Result<(), GpuError>) {
        if let Err(failure) = written {
            self.bound = Err(failure);
        }
    }
}
