//! Opens a device, and turns what wgpu reports of it into errors.

use super::kernel::Shaders;
use super::storage::WORD;
use super::{ErrorKind, GpuError};
use crate::Error;
use alloc::{format, string::String, sync::Arc};
use core::fmt;
use pollster::block_on;
use std::sync::OnceLock;

/// A graphics card, or a driver that imitates one.
///
/// Clones share the device and its compiled shaders, and so do the tensors on it. Threads may
/// share it too.
#[derive(Clone)]
pub struct Gpu(Arc<Shared>);

struct Shared {
    device: wgpu::Device,
    queue: wgpu::Queue,
    shaders: Shaders,
    /// What the driver said when it lost a device that we opened.
    why_lost: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens the most powerful adapter, with the highest limits that it has.
    ///
    /// The environment variables `WGPU_BACKEND` (`vulkan`, `metal` or `dx12`) and `WGPU_POWER_PREF`
    /// (`low` or `high`) steer the choice.
    ///
    /// # Errors
    /// If there is no adapter, or it cannot be opened.
    pub fn new() -> Result<Self, GpuError> {
        let no_adapter = |cause: &dyn fmt::Display| {
            let cause = format!("found no GPU adapter that can be opened: {cause}");
            GpuError::new(ErrorKind::NoAdapter, "Gpu::new", cause)
        };
        if wgpu::Instance::enabled_backend_features().is_empty() {
            return Err(no_adapter(
                &"this system has no Vulkan, Metal or DirectX 12",
            ));
        }
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter =
            block_on(
                instance.request_adapter(&wgpu::RequestAdapterOptions {
                    power_preference: wgpu::PowerPreference::from_env()
                        .unwrap_or(wgpu::PowerPreference::HighPerformance),
                    ..Default::default()
                }),
            )
            .map_err(|error| no_adapter(&error))?;
        let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            ..Default::default()
        }))
        .map_err(|error| no_adapter(&error))?;

        let gpu = Self::from_device(device, queue);
        let why_lost = Arc::clone(&gpu.0.why_lost);
        gpu.device().set_device_lost_callback(move |_, message| {
            why_lost.get_or_init(|| message);
        });
        Ok(gpu)
    }

    /// Uses a device that the program already has, and its queue.
    ///
    /// The device needs no features, and wgpu's default limits are enough. Its handlers for errors
    /// and for its loss stay as they are.
    pub fn from_device(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self(Arc::new(Shared {
            device,
            queue,
            shaders: Shaders::default(),
            why_lost: Arc::default(),
        }))
    }

    /// The device, for the program's own buffers and shaders.
    pub fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    /// The device's queue. What the program submits runs after all that the tensors have queued.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.0.queue
    }

    /// The most bytes that one tensor can have. It is the device's limit for a storage buffer, and
    /// below 2 GiB, because the shaders count with 32 bits.
    pub fn max_tensor_bytes(&self) -> usize {
        let limits = self.device().limits();
        let limit = (limits.max_storage_buffer_binding_size)
            .min(limits.max_buffer_size)
            .min(i32::MAX as u64) as usize;
        limit - limit % WORD
    }

    pub(super) fn shaders(&self) -> &Shaders {
        &self.0.shaders
    }

    /// Refuses to combine a tensor of this device with one of `other`.
    pub(super) fn check_same(&self, op: &'static str, other: &Self) -> Result<(), Error> {
        if self.device() == other.device() {
            return Ok(());
        }
        let reason = "the tensors are on two different devices, and must be on the same one".into();
        Err(Error::InvalidArgument { op, reason })
    }

    /// Runs `work`, and returns what wgpu reports meanwhile, which would otherwise be a panic.
    pub(super) fn guard<R>(
        &self,
        op: &'static str,
        work: impl FnOnce() -> Result<R, GpuError>,
    ) -> Result<R, GpuError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Validation, Internal, OutOfMemory];
        let [invalid, internal, no_memory] =
            scopes.map(|kind| self.device().push_error_scope(kind));
        let result = work();
        // A buffer that found no memory is also invalid wherever it is used next, so the lack of
        // memory is the report to prefer.
        let reports = [no_memory, internal, invalid].map(|scope| block_on(scope.pop()));
        let result = match reports.into_iter().flatten().next() {
            Some(wgpu::Error::OutOfMemory { .. }) => {
                let cause = "the device is out of memory";
                Err(GpuError::new(ErrorKind::OutOfMemory, op, cause))
            }
            Some(report) => Err(refused(op, report)),
            None => result,
        };
        // A lost device makes every buffer invalid, so the loss is the cause to name.
        result.map_err(|error| self.check_alive(op).err().unwrap_or(error))
    }

    /// Queues the commands that `record` makes, and does not wait for them.
    pub(super) fn submit(
        &self,
        op: &'static str,
        record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<(), GpuError>,
    ) -> Result<(), GpuError> {
        self.guard(op, || {
            let mut encoder = self.device().create_command_encoder(&Default::default());
            record(&mut encoder)?;
            let accepted = self.queue().submit([encoder.finish()]);
            accepted.map(drop).ok_or_else(|| self.lost(op))
        })
    }

    /// Checks for a lost device by submitting no work, which the queue refuses after a loss. The
    /// only other way to learn of one is a callback, and a shared device's callback belongs to the
    /// program.
    pub(super) fn check_alive(&self, op: &'static str) -> Result<(), GpuError> {
        use wgpu::ErrorFilter::{OutOfMemory, Validation};
        let _invalid = self.device().push_error_scope(Validation);
        let _no_memory = self.device().push_error_scope(OutOfMemory);
        let accepted = self.queue().submit([]);
        accepted.map(drop).ok_or_else(|| self.lost(op))
    }

    /// Waits until the device has done all that is queued.
    pub(super) fn wait(&self, op: &'static str) -> Result<(), GpuError> {
        // `Device::poll` panics if the device is lost during the wait, whereas the device of
        // wgpu-core returns an error.
        let Some(device) = self.device().as_core() else {
            return Err(refused(op, "only wgpu's own backends can be waited for"));
        };
        let done = device.poll(wgpu::wgt::PollType::wait_indefinitely());
        done.map(drop).map_err(|_| self.lost(op))
    }

    fn lost(&self, op: &'static str) -> GpuError {
        let cause = match self.0.why_lost.get() {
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

/// Shows the adapter, and how many kinds of shader have been compiled.
impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let adapter = self.device().adapter_info();
        f.debug_struct("Gpu")
            .field("name", &adapter.name)
            .field("backend", &adapter.backend)
            .field("shaders", &self.shaders().count())
            .finish()
    }
}
