//! A pool of the buffers that carry a *plan*, which is the parameters of one dispatch, to the
//! device.

use super::bindings::{Layouts, bind};
use crate::gpu::device::{Device, send, whole_words};
use crate::gpu::error::GpuError;
use alloc::{sync::Arc, vec::Vec};
use core::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use wgpu::BufferUsages;

/// The size of each buffer in the pool. It fits a plan of any rank with the conversion tables of
/// six channels.
const KEPT_BYTES: usize = 8 << 10;
/// The most buffers that the pool of a device keeps.
const MOST_KEPT: usize = 256;

/// The buffers for one plan.
pub struct PlanBuffer {
    /// The host writes the plan here.
    staging: wgpu::Buffer,
    /// Whether `staging` is mapped, and so can take a new plan. It is mapped again when the device
    /// has finished with it.
    is_free: Arc<AtomicBool>,
    /// The shader reads the plan from here.
    storage: wgpu::Buffer,
    pub group: wgpu::BindGroup,
}

impl PlanBuffer {
    fn new(device: &Device, layouts: &Layouts, bytes: usize) -> Self {
        let storage = device.buffer(bytes, BufferUsages::STORAGE | BufferUsages::COPY_DST);
        Self {
            staging: device.buffer(bytes, BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC),
            is_free: Arc::default(),
            group: bind(device, &layouts.read, &storage, whole_words(bytes)),
            storage,
        }
    }

    fn is_worth_keeping(&self) -> bool {
        self.storage.size() <= KEPT_BYTES as u64
    }

    /// Records the copy of `plan` to the device.
    pub fn send(
        &self,
        op: &'static str,
        encoder: &mut wgpu::CommandEncoder,
        plan: &[u8],
    ) -> Result<(), GpuError> {
        send(op, encoder, plan, &self.staging, &self.storage)?;
        if self.is_worth_keeping() {
            self.is_free.store(false, Ordering::Relaxed);
            let is_free = Arc::clone(&self.is_free);
            encoder.map_buffer_on_submit(&self.staging, wgpu::MapMode::Write, .., move |mapped| {
                is_free.store(mapped.is_ok(), Ordering::Release);
            });
        }
        Ok(())
    }
}

/// The buffers of earlier dispatches, oldest first.
#[derive(Default)]
pub struct PlanBuffers(Mutex<Vec<PlanBuffer>>);

impl PlanBuffers {
    fn kept(&self) -> MutexGuard<'_, Vec<PlanBuffer>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many buffers are kept.
    pub fn count(&self) -> usize {
        self.kept().len()
    }

    /// A buffer for a plan of `bytes`. It is new only if no kept one is free and large enough.
    pub fn take(
        &self,
        op: &'static str,
        device: &Device,
        layouts: &Layouts,
        bytes: usize,
    ) -> Result<PlanBuffer, GpuError> {
        let kept_bytes = KEPT_BYTES.min(device.max_tensor_bytes);
        if bytes <= kept_bytes {
            let mut kept = self.kept();
            let is_free = |buffer: &PlanBuffer| buffer.is_free.load(Ordering::Acquire);
            if let Some(index) = kept.iter().position(is_free) {
                return Ok(kept.remove(index));
            }
        }
        device.check_limit(op, bytes)?;
        device.create(op, || {
            PlanBuffer::new(device, layouts, bytes.max(kept_bytes))
        })
    }

    /// Returns a buffer to the pool once its dispatch has been submitted. The buffer is dropped
    /// instead if it is too large or the pool is full.
    pub fn give_back(&self, buffer: PlanBuffer) {
        let mut kept = self.kept();
        if buffer.is_worth_keeping() && kept.len() < MOST_KEPT {
            kept.push(buffer);
        }
    }
}
