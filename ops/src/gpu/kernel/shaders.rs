//! Specializes `copy.wgsl`, compiles it, and keeps the results.

use super::tiles::{STAGED_ELEMENTS, THREADS};
use crate::gpu::{Gpu, GpuError, storage::WORD};
use alloc::{format, string::String, sync::Arc, vec::Vec};
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use wgpu::BufferBindingType;

/// What a shader writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Format {
    /// The bytes of an element of the target, up to a word.
    pub bytes: usize,
    /// Whether the source has bytes and the target floats. Otherwise their elements are alike.
    pub converts: bool,
}

impl Format {
    pub fn source_bytes(self) -> usize {
        if self.converts { 1 } else { self.bytes }
    }

    /// How many elements of the target make a word.
    pub fn per_word(self) -> usize {
        WORD / self.bytes
    }
}

/// All that a shader is specialized by. Offsets, extents, strides and modes are data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub rank: usize,
    pub format: Format,
}

impl Variant {
    /// The most loops that a write has. Besides the axes, there may be one each for the halves of
    /// an element, the periods of a long border, and the pieces of a long row.
    pub fn loops(self) -> usize {
        self.rank + 3
    }
}

/// How the elements get from the source to the threads that write them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// Each thread reads the elements of its word one by one.
    Gathered,
    /// The columns are contiguous in the source too, so a thread reads whole words.
    Runs,
    /// The workgroup first reads its tile down the rows, into workgroup memory.
    Staged,
}

/// The compiled shaders of one variant.
///
/// Those of all the routes are compiled together. Extents decide the route, and a new extent must
/// never hold a program up with a compilation.
pub struct Program {
    layout: wgpu::BindGroupLayout,
    gathered: wgpu::ComputePipeline,
    runs: wgpu::ComputePipeline,
    staged: wgpu::ComputePipeline,
}

impl Program {
    fn compile(gpu: &Gpu, variant: Variant) -> Self {
        let [read, write] = [true, false].map(|read_only| BufferBindingType::Storage { read_only });
        let layout = layout(gpu, &[read, read, write]);
        let device = gpu.device();
        let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&layout)],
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
        // Reading a whole word saves nothing unless it holds several elements that stay as they are.
        let has_runs = variant.format.per_word() > 1 && !variant.format.converts;
        Self {
            runs: if has_runs {
                compile(Route::Runs)
            } else {
                gathered.clone()
            },
            staged: compile(Route::Staged),
            gathered,
            layout,
        }
    }

    pub fn pipeline(&self, route: Route) -> &wgpu::ComputePipeline {
        match route {
            Route::Gathered => &self.gathered,
            Route::Runs => &self.runs,
            Route::Staged => &self.staged,
        }
    }

    /// Binds the plan, the source and the target.
    pub fn bind(&self, gpu: &Gpu, buffers: [wgpu::BufferBinding; 3]) -> wgpu::BindGroup {
        bind(gpu, &self.layout, buffers)
    }
}

/// The text of one shader.
fn source(variant: Variant, route: Route) -> String {
    let Format { bytes, converts } = variant.format;
    let (loops, source_bytes) = (variant.loops(), variant.format.source_bytes());
    let (runs, staged) = (route == Route::Runs, route == Route::Staged);
    let staged_elements = if staged { STAGED_ELEMENTS } else { 1 };
    let (plan, copy) = (include_str!("plan.wgsl"), include_str!("copy.wgsl"));
    let store = match bytes {
        WORD => include_str!("store_word.wgsl"),
        _ => include_str!("store_part.wgsl"),
    };
    format!(
        "const LOOPS = {loops}u;
         const SOURCE_BITS = {source_bytes}u * 8u;
         const TARGET_BITS = {bytes}u * 8u;
         const CONVERTS = {converts};
         const RUNS = {runs};
         const STAGED = {staged};
         const STAGED_ELEMENTS = {staged_elements}u;
         const THREADS = {THREADS}u;
         {plan}{copy}{store}"
    )
}

/// The programs that a device has compiled so far.
#[derive(Default)]
pub struct Shaders(Mutex<HashMap<Variant, Arc<Program>>>);

impl Shaders {
    fn programs(&self) -> MutexGuard<'_, HashMap<Variant, Arc<Program>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many variants have been compiled.
    pub fn count(&self) -> usize {
        self.programs().len()
    }

    /// The program of `variant`, which is compiled on its first use.
    pub fn program(
        &self,
        op: &'static str,
        gpu: &Gpu,
        variant: Variant,
    ) -> Result<Arc<Program>, GpuError> {
        if let Some(program) = self.programs().get(&variant) {
            return Ok(Arc::clone(program));
        }
        // The lock is free meanwhile, so that other threads can run the programs that exist.
        let program = gpu.guard(op, || Ok(Program::compile(gpu, variant)))?;
        Ok(Arc::clone(
            self.programs().entry(variant).or_insert(program.into()),
        ))
    }
}

/// The layout of a group of buffers of these types, numbered from 0.
pub fn layout(gpu: &Gpu, types: &[BufferBindingType]) -> wgpu::BindGroupLayout {
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset: false,
            min_binding_size: None,
        },
        count: None,
    };
    gpu.device()
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("rankwise"),
            entries: &Vec::from_iter((0..).zip(types).map(entry)),
        })
}

/// A group of these buffers, numbered from 0.
pub fn bind<const N: usize>(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    buffers: [wgpu::BufferBinding; N],
) -> wgpu::BindGroup {
    let entry = |(binding, buffer)| wgpu::BindGroupEntry {
        binding,
        resource: wgpu::BindingResource::Buffer(buffer),
    };
    gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("rankwise"),
        layout,
        entries: &Vec::from_iter((0..).zip(buffers).map(entry)),
    })
}
