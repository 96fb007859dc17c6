//! Compiles the shader, and keeps the results.

use super::bindings::Layouts;
use super::source::{Route, Variant, source};
use crate::gpu::{device::Device, error::GpuError};
use alloc::sync::Arc;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The compiled shaders of one variant.
///
/// The shaders of all three routes are compiled together. The extents decide which one is used, and
/// a call with new extents must never have to wait for the compiler.
pub struct Program {
    gathered: wgpu::ComputePipeline,
    runs: wgpu::ComputePipeline,
    staged: wgpu::ComputePipeline,
}

impl Program {
    fn compile(device: &wgpu::Device, layouts: &Layouts, variant: Variant) -> Self {
        let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            // The groups are those of the plan, the source and the target.
            bind_group_layouts: &[&layouts.read, &layouts.read, &layouts.write].map(Some),
            ..Default::default()
        });
        let compile = |route| {
            let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some("rankwise"),
                source: wgpu::ShaderSource::Wgsl(source(variant, route).into()),
            });
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some("rankwise"),
                layout: Some(&pipeline_layout),
                module: &module,
                entry_point: None,
                compilation_options: wgpu::PipelineCompilationOptions {
                    // The shader reads no workgroup memory that it has not written.
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            })
        };
        let gathered = compile(Route::Gathered);
        Self {
            runs: if variant.format.has_runs() {
                compile(Route::Runs)
            } else {
                gathered.clone()
            },
            staged: compile(Route::Staged),
            gathered,
        }
    }

    pub fn pipeline(&self, route: Route) -> &wgpu::ComputePipeline {
        match route {
            Route::Gathered => &self.gathered,
            Route::Runs => &self.runs,
            Route::Staged => &self.staged,
        }
    }
}

/// The programs that a device has compiled so far.
#[derive(Default)]
pub struct Programs(Mutex<HashMap<Variant, Arc<Program>>>);

impl Programs {
    fn programs(&self) -> MutexGuard<'_, HashMap<Variant, Arc<Program>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many variants have been compiled.
    pub fn count(&self) -> usize {
        self.programs().len()
    }

    /// The program of `variant`, which is compiled on its first use.
    pub fn get(
        &self,
        op: &'static str,
        device: &Device,
        layouts: &Layouts,
        variant: Variant,
    ) -> Result<Arc<Program>, GpuError> {
        if let Some(program) = self.programs().get(&variant) {
            return Ok(Arc::clone(program));
        }
        // The lock is not held while the shader compiles, so that other threads can keep using the
        // programs that are already compiled.
        let program = device.create(op, || Program::compile(&device.raw, layouts, variant))?;
        Ok(Arc::clone(
            self.programs().entry(variant).or_insert(program.into()),
        ))
    }
}
