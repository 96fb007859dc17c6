//! Times work on the device's own clock, with timestamp queries.

use crate::Failure;
use pollster::block_on;
use rankwise::gpu::{Gpu, wgpu};
use rankwise::prelude::*;

/// The calls between two timestamps. `peer.py` has the same three numbers.
const CALLS: usize = 10;
/// A figure is the least of this many timings.
const ROUNDS: usize = 5;
/// The copies that are queued before the first timestamp. They keep the device busy while the host
/// queues the calls, so that the time between the timestamps is the device's alone.
const BALLAST: usize = 100;

pub struct Timer {
    gpu: Gpu,
    stamps: wgpu::QuerySet,
}

impl Timer {
    /// Opens the adapter that [`Gpu::new`] would choose, with timestamps.
    pub fn open() -> Result<Self, Failure> {
        let options = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        let preference = wgpu::PowerPreference::from_env();
        let wanted = wgpu::RequestAdapterOptions {
            power_preference: preference.unwrap_or(wgpu::PowerPreference::HighPerformance),
            ..Default::default()
        };
        let adapter = block_on(wgpu::Instance::new(options).request_adapter(&wanted))?;
        let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            ..Default::default()
        }))?;
        let stamps = device.create_query_set(&wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count: 2,
        });
        let gpu = Gpu::from_device(device, queue);
        Ok(Self { gpu, stamps })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn name(&self) -> String {
        let adapter = self.gpu.device().adapter_info();
        format!("{}, through {:?}", adapter.name, adapter.backend)
    }

    pub fn is_software(&self) -> bool {
        self.gpu.device().adapter_info().device_type == wgpu::DeviceType::Cpu
    }

    /// The time of one call of `work`, which queues a write of about `bytes`.
    pub fn seconds(&self, mut work: impl FnMut(), bytes: usize) -> Result<f64, Failure> {
        // Only a real card is worth timing with care.
        let (rounds, calls, ballast) = match self.is_software() {
            true => (1, 1, 0),
            false => (ROUNDS, CALLS, BALLAST),
        };
        let copy = self.copier(bytes)?;
        // The first call compiles the shaders, and makes wgpu clear the new buffers.
        work();
        let mut least = f64::INFINITY;
        for _ in 0..rounds {
            copy(ballast);
            self.stamp(0);
            (0..calls).for_each(|_| work());
            self.stamp(1);
            least = least.min(self.between_stamps()? / calls as f64);
        }
        Ok(least)
    }

    /// The time of a copy from one buffer to another. Each is submitted by itself, as a call is.
    pub fn seconds_to_copy(&self, bytes: usize) -> Result<f64, Failure> {
        let copy = self.copier(bytes)?;
        self.seconds(|| copy(1), bytes)
    }

    /// A function that submits some number of copies of `bytes`.
    fn copier(&self, bytes: usize) -> Result<impl Fn(usize), Failure> {
        let buffer = || self.gpu.zeros::<u8, Rank<1>>([bytes])?.buffer().cloned();
        let (from, to) = (buffer()?, buffer()?);
        Ok(move |count| {
            self.submit(|encoder| {
                (0..count).for_each(|_| encoder.copy_buffer_to_buffer(&from, 0, &to, 0, None));
            });
        })
    }

    /// Queues timestamp number `index`, which is taken when all the earlier work is done.
    fn stamp(&self, index: u32) {
        self.submit(|encoder| {
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: None,
                timestamp_writes: Some(wgpu::ComputePassTimestampWrites {
                    query_set: &self.stamps,
                    beginning_of_pass_write_index: None,
                    end_of_pass_write_index: Some(index),
                }),
            });
        });
    }

    /// Waits for the two timestamps, and returns the seconds from the first to the second.
    fn between_stamps(&self) -> Result<f64, Failure> {
        let buffer = self.gpu.device().create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 2 * u64::from(wgpu::QUERY_SIZE),
            usage: wgpu::BufferUsages::QUERY_RESOLVE
                | wgpu::BufferUsages::STORAGE
                | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        });
        self.submit(|encoder| encoder.resolve_query_set(&self.stamps, 0..2, &buffer, 0));
        let stamps = self
            .gpu
            .from_buffer::<u64, _>(buffer, shape![2])?
            .download()?;
        match stamps[[1]].saturating_sub(stamps[[0]]) {
            0 => Err("the device's timestamps did not advance".into()),
            ticks => Ok(ticks as f64 * f64::from(self.gpu.queue().get_timestamp_period()) / 1e9),
        }
    }

    fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self
            .gpu
            .device()
            .create_command_encoder(&Default::default());
        record(&mut encoder);
        self.gpu.queue().submit([encoder.finish()]);
    }
}
