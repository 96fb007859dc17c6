//! Calls wgpu in ways that cannot panic, and turns what it reports into errors.

use super::error::{ErrorKind, GpuError};
use alloc::{format, string::String, sync::Arc};
use core::fmt;
use pollster::block_on;
use std::sync::OnceLock;
use wgpu::BufferUsages;

/// The number of bytes in a word. Shaders and copies between buffers work only in whole words.
pub(super) const WORD: usize = 4;

/// Rounds `bytes` up to the size of a buffer, which is a whole number of words. The result is at
/// least one word, because an empty buffer cannot be bound to a shader.
pub(super) fn whole_words(bytes: usize) -> u64 {
    bytes.max(1).next_multiple_of(WORD) as u64
}

/// A device of wgpu, with its queue and its limits.
pub(super) struct Device {
    pub raw: wgpu::Device,
    pub queue: wgpu::Queue,
    pub max_tensor_bytes: usize,
    /// The most workgroups that a dispatch can have in one dimension.
    pub most_workgroups: u32,
    /// The driver's message about the loss of the device. It is set only if `Gpu::new` opened the
    /// device.
    pub why_lost: Arc<OnceLock<String>>,
}

impl Device {
    pub fn new(raw: wgpu::Device, queue: wgpu::Queue) -> Self {
        let limits = raw.limits();
        let most_bytes = (limits.max_storage_buffer_binding_size)
            .min(limits.max_buffer_size)
            .min(i32::MAX as u64) as usize;
        Self {
            raw,
            queue,
            max_tensor_bytes: most_bytes - most_bytes % WORD,
            most_workgroups: limits.max_compute_workgroups_per_dimension,
            why_lost: Arc::default(),
        }
    }

    /// Refuses a tensor that is too large to be bound to a shader.
    pub fn check_limit(&self, op: &'static str, bytes: usize) -> Result<(), GpuError> {
        let limit = self.max_tensor_bytes;
        if bytes <= limit {
            return Ok(());
        }
        let cause =
            format!("a tensor of {bytes} bytes is beyond the device's limit of {limit} bytes");
        Err(GpuError::new(ErrorKind::TooLarge, op, cause))
    }

    /// Creates a buffer that holds `bytes` bytes. It starts out mapped if `usage` has `MAP_WRITE`.
    /// Call this only inside [`create`](Self::create), which catches a failure.
    pub fn buffer(&self, bytes: usize, usage: BufferUsages) -> wgpu::Buffer {
        self.raw.create_buffer(&wgpu::BufferDescriptor {
            label: Some("rankwise"),
            size: whole_words(bytes),
            usage,
            mapped_at_creation: usage.contains(BufferUsages::MAP_WRITE),
        })
    }

    /// Makes buffers or other resources with `make`.
    ///
    /// A dropped tensor keeps its memory until the work that uses it has ended. So if there is no
    /// memory, this waits for the queued work and tries once more.
    pub fn create<R>(&self, op: &'static str, make: impl Fn() -> R) -> Result<R, GpuError> {
        match self.guard(op, || Ok(make())) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                self.wait(op)?;
                self.guard(op, || Ok(make()))
            }
            made => made,
        }
    }

    /// Runs `work`, and returns any error that wgpu reports meanwhile. wgpu would otherwise panic.
    pub fn guard<R>(
        &self,
        op: &'static str,
        work: impl FnOnce() -> Result<R, GpuError>,
    ) -> Result<R, GpuError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Validation, Internal, OutOfMemory];
        let [invalid, internal, no_memory] = scopes.map(|kind| self.raw.push_error_scope(kind));
        let result = work();
        // A buffer that could not be allocated causes a validation error wherever it is used next.
        // The lack of memory is the real cause, so that error takes priority over the others.
        let reports = [no_memory, internal, invalid].map(|scope| block_on(scope.pop()));
        let result = match reports.into_iter().flatten().next() {
            Some(wgpu::Error::OutOfMemory { .. }) => {
                let cause = "the device is out of memory";
                Err(GpuError::new(ErrorKind::OutOfMemory, op, cause))
            }
            Some(report) => Err(refused(op, report)),
            None => result,
        };
        // A lost device makes every buffer invalid, so report the loss instead if there was one.
        result.map_err(|error| self.check_alive(op).err().unwrap_or(error))
    }

    /// Queues the commands that `record` makes, and does not wait for them.
    ///
    /// The commands cannot be saved up and submitted in a later batch. The program may submit its
    /// own work to a shared queue at any time, and that work must see our results.
    pub fn submit(
        &self,
        op: &'static str,
        record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<(), GpuError>,
    ) -> Result<(), GpuError> {
        self.guard(op, || {
            let mut encoder = self.raw.create_command_encoder(&Default::default());
            record(&mut encoder)?;
            let accepted = self.queue.submit([encoder.finish()]);
            accepted.map(drop).ok_or_else(|| self.lost(op))
        })
    }

    /// Checks for a lost device by submitting no work, which the queue refuses after a loss. The
    /// only other way to learn of a loss is the device-lost callback, and on a device that the
    /// program shares with us, we must not replace the program's callback.
    pub fn check_alive(&self, op: &'static str) -> Result<(), GpuError> {
        use wgpu::ErrorFilter::{OutOfMemory, Validation};
        let _invalid = self.raw.push_error_scope(Validation);
        let _no_memory = self.raw.push_error_scope(OutOfMemory);
        let accepted = self.queue.submit([]);
        accepted.map(drop).ok_or_else(|| self.lost(op))
    }

    /// Waits until the device has done all that is queued.
    pub fn wait(&self, op: &'static str) -> Result<(), GpuError> {
        // `Device::poll` panics if the device is lost during the wait, whereas the device of
        // wgpu-core returns an error.
        let Some(device) = self.raw.as_core() else {
            return Err(refused(
                op,
                "cannot wait for a device with a custom backend of wgpu",
            ));
        };
        let done = device.poll(wgpu::wgt::PollType::wait_indefinitely());
        done.map(drop).map_err(|_| self.lost(op))
    }

    fn lost(&self, op: &'static str) -> GpuError {
        let cause = match self.why_lost.get() {
            Some(why) if !why.is_empty() => format!("the device is lost: {why}"),
            _ => "the device is lost".into(),
        };
        GpuError::new(ErrorKind::DeviceLost, op, cause)
    }
}

/// The error for something that wgpu would not do.
pub(super) fn refused(op: &'static str, cause: impl fmt::Display) -> GpuError {
    let cause = format!("wgpu refused the work: {cause}");
    GpuError::new(ErrorKind::Refused, op, cause.trim_end())
}

/// Writes `bytes` to the mapped buffer `staging`, and records a copy of them to the start of `target`.
///
/// `Queue::write_buffer` does the same with a buffer of its own, but the device is lost if there is
/// no memory for that buffer.
pub(super) fn send(
    op: &'static str,
    encoder: &mut wgpu::CommandEncoder,
    bytes: &[u8],
    staging: &wgpu::Buffer,
    target: &wgpu::Buffer,
) -> Result<(), GpuError> {
    (staging.get_mapped_range_mut(..))
        .map_err(|error| refused(op, error))?
        .slice(..bytes.len())
        .copy_from_slice(bytes);
    staging.unmap();
    encoder.copy_buffer_to_buffer(staging, 0, target, 0, whole_words(bytes.len()));
    Ok(())
}
