//! Times work by the wall clock, so that a figure includes what the host spends on each call.

use crate::Failure;
use rankwise::gpu::{Gpu, wgpu};
use rankwise::prelude::*;
use std::time::Instant;

/// The calls of one timing. There are enough that the one wait at their end adds little to each.
/// `peer.py` has the same two numbers.
const CALLS: usize = 100;
/// A figure is the least of this many timings.
const ROUNDS: usize = 5;

pub struct Timer {
    gpu: Gpu,
}

impl Timer {
    pub fn open() -> Result<Self, Failure> {
        Ok(Self { gpu: Gpu::new()? })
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

    /// The time of one call of `work`, which queues a write.
    pub fn seconds(&self, mut work: impl FnMut()) -> Result<f64, Failure> {
        // Only a real card is worth timing with care.
        let (rounds, calls) = if self.is_software() {
            (1, 1)
        } else {
            (ROUNDS, CALLS)
        };
        let wait = || self.gpu.device().poll(wgpu::PollType::wait_indefinitely());
        // The first call compiles the shaders, and makes wgpu clear the new buffers.
        work();
        wait()?;
        let mut least = f64::INFINITY;
        for _ in 0..rounds {
            let start = Instant::now();
            (0..calls).for_each(|_| work());
            wait()?;
            least = least.min(start.elapsed().as_secs_f64() / calls as f64);
        }
        Ok(least)
    }

    /// The time of a copy from one buffer to another. Each is submitted by itself, as a call is.
    pub fn seconds_to_copy(&self, bytes: usize) -> Result<f64, Failure> {
        let buffer = || self.gpu.zeros::<u8, Rank<1>>([bytes])?.buffer().cloned();
        let (from, to) = (buffer()?, buffer()?);
        self.seconds(|| {
            let mut encoder = self
                .gpu
                .device()
                .create_command_encoder(&Default::default());
            encoder.copy_buffer_to_buffer(&from, 0, &to, 0, None);
            self.gpu.queue().submit([encoder.finish()]);
        })
    }
}
