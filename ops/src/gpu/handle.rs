//! Opens a device, and holds what all the tensors on it share.

use super::device::Device;
use super::error::{ErrorKind, GpuError};
use super::shader::{bindings::Layouts, plan_buffers::PlanBuffers, programs::Programs};
use crate::__ops::errors;
use crate::Error;
use alloc::{format, sync::Arc};
use core::fmt;
use pollster::block_on;
use std::sync::OnceLock;

/// A graphics card, or a software driver that does its work on the CPU.
///
/// Clones share the device and its compiled shaders, and so do the tensors on it. Threads may
/// share it too.
#[derive(Clone)]
pub struct Gpu(Arc<Shared>);

struct Shared {
    device: Device,
    layouts: OnceLock<Layouts>,
    programs: Programs,
    plan_buffers: PlanBuffers,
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
        let why_lost = Arc::clone(&gpu.0.device.why_lost);
        gpu.device().set_device_lost_callback(move |_, message| {
            why_lost.get_or_init(|| message);
        });
        Ok(gpu)
    }

    /// Uses a device that the program already has, and its queue.
    ///
    /// The device needs no features, and wgpu's default limits are enough. Its error handler and
    /// its device-lost callback are left unchanged.
    pub fn from_device(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self(Arc::new(Shared {
            device: Device::new(device, queue),
            layouts: OnceLock::new(),
            programs: Programs::default(),
            plan_buffers: PlanBuffers::default(),
        }))
    }

    /// The device, for the program's own buffers and shaders.
    pub fn device(&self) -> &wgpu::Device {
        &self.0.device.raw
    }

    /// The device's queue. Work that the program submits runs after all the tensor operations that
    /// are already queued.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.0.device.queue
    }

    /// The most bytes that one tensor can have. This is the device's limit for a storage buffer,
    /// but it is always below 2 GiB, because the shaders use 32-bit offsets.
    pub fn max_tensor_bytes(&self) -> usize {
        self.0.device.max_tensor_bytes
    }

    /// The wrapper around wgpu's device, whose methods return errors where wgpu would panic.
    pub(super) fn guarded(&self) -> &Device {
        &self.0.device
    }

    /// The layouts of the bind groups. They are created on first use, because creating them can
    /// fail and `from_device` cannot return an error.
    pub(super) fn layouts(&self, op: &'static str) -> Result<&Layouts, GpuError> {
        if let Some(layouts) = self.0.layouts.get() {
            return Ok(layouts);
        }
        let layouts = self.guarded().create(op, || Layouts::new(self.guarded()))?;
        Ok(self.0.layouts.get_or_init(|| layouts))
    }

    pub(super) fn programs(&self) -> &Programs {
        &self.0.programs
    }

    pub(super) fn plan_buffers(&self) -> &PlanBuffers {
        &self.0.plan_buffers
    }

    /// Refuses to combine a tensor of this device with one of `other`.
    pub(super) fn check_same(&self, op: &'static str, other: &Self) -> Result<(), Error> {
        if self.device() == other.device() {
            return Ok(());
        }
        let reason = "the tensors are on two different devices, and must be on the same one".into();
        Err(errors::invalid_argument(op, reason))
    }
}

/// Shows the adapter, and how many small buffers and kinds of shader are kept for later calls.
impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let adapter = self.device().adapter_info();
        f.debug_struct("Gpu")
            .field("name", &adapter.name)
            .field("backend", &adapter.backend)
            .field("plan_buffers", &self.plan_buffers().count())
            .field("shaders", &self.programs().count())
            .finish()
    }
}
