//! Runs one write on a device. Every copy, pad, fill and conversion is such a write.
//!
//! `blocks` turns the axes into loops, with core's plans. `tiles` lays those loops out as a grid
//! of workgroups, `shaders` compiles `copy.wgsl`, and this file queues the dispatches.

mod blocks;
mod shaders;
mod tiles;

pub(super) use shaders::Shaders;

use super::place::Place;
use super::storage::{Storage, WORD, allocate, check_limit, send};
use super::{Gpu, GpuError};
use crate::__private::{Extension, Padding};
use crate::{DynRank, Error, Shape};
use alloc::vec::Vec;
use shaders::{Format, Variant};
use tiles::Grid;
use wgpu::BufferUsages;

/// Where a write gets its elements.
pub(super) struct Reading<'a> {
    /// With no source, every element is the constant.
    source: Option<(&'a Storage, Place<DynRank>)>,
    /// The position in the source of the target's first element. It may be past the border.
    origin: [isize; DynRank::MAX],
    border: Extension,
    /// The constant, repeated to fill 8 bytes.
    constant: [u8; 8],
    conversion: Option<Conversion>,
}

/// How bytes become floats.
pub(super) struct Conversion {
    pub is_signed: bool,
    /// The axis of the channels, unless there is only one.
    pub axis: Option<usize>,
    /// The scale and the offset of each channel.
    pub channels: Vec<[f32; 2]>,
}

impl<'a> Reading<'a> {
    /// The element with these bytes, everywhere.
    pub fn constant(bytes: &[u8]) -> Self {
        Self {
            source: None,
            origin: [0; DynRank::MAX],
            border: Extension::Constant,
            constant: repeated(bytes),
            conversion: None,
        }
    }

    /// The elements at `place`, which has the target's extents unless it is then padded.
    pub fn of(storage: &'a Storage, place: Place<DynRank>) -> Self {
        let source = Some((storage, place));
        Self {
            source,
            ..Self::constant(&[])
        }
    }

    /// The window at `origin`, which has passed `check_window`.
    pub fn padded(mut self, origin: &[isize], padding: Padding) -> Self {
        self.origin[..origin.len()].copy_from_slice(origin);
        (self.border, self.constant) = (padding.border, repeated(padding.constant));
        self
    }

    pub fn converted(self, conversion: Option<Conversion>) -> Self {
        Self { conversion, ..self }
    }
}

fn repeated(bytes: &[u8]) -> [u8; 8] {
    let mut bytes = bytes.iter().copied().cycle();
    core::array::from_fn(|_| bytes.next().unwrap_or(0))
}

/// Queues a write of the elements at `place`, which have `size` bytes each.
///
/// A failure of the device, or a mark on the source, marks `target`. The only error is a source on
/// another device, and then nothing is written.
pub(super) fn write(
    op: &'static str,
    target: &mut Storage,
    place: Place<DynRank>,
    size: usize,
    reading: Reading,
) -> Result<(), Error> {
    if let Some((source, _)) = reading.source {
        target.gpu.check_same(op, &source.gpu)?;
    }
    let written = queue(op, target, place, size, reading);
    target.record(written);
    Ok(())
}

fn queue(
    op: &'static str,
    target: &Storage,
    place: Place<DynRank>,
    size: usize,
    reading: Reading,
) -> Result<(), GpuError> {
    let source = reading.source.map(|(source, _)| source);
    let source_binding = source.map(Storage::binding).transpose()?;
    let (gpu, target_binding) = (&target.gpu, target.binding()?);
    if place.layout.is_empty() {
        return Ok(());
    }
    if let Some((source, source_place)) = reading.source
        && source.buffer() == target.buffer()
    {
        // The program has made both tensors from one buffer. A shader may not read the buffer that
        // it writes, so it reads a copy.
        let copy = duplicate(op, source);
        let source = Some((&copy, source_place));
        return queue(op, target, place, size, Reading { source, ..reading });
    }

    let variant = Variant {
        rank: place.layout.rank(),
        format: Format {
            bytes: size.min(WORD),
            converts: reading.conversion.is_some(),
        },
    };
    let program = gpu.shaders().program(op, gpu, variant)?;
    let most_groups = gpu.device().limits().max_compute_workgroups_per_dimension;
    gpu.submit(op, |encoder| {
        for block in blocks::plan(place, size, &reading) {
            let grid = Grid::new(block, variant.format);
            let plan = send_plan(op, gpu, encoder, &grid.encode(&reading, variant))?;
            let plan = plan.as_entire_buffer_binding();
            // A fill reads nothing, but its shader still needs a source to be bound.
            let source_binding = source_binding.clone().unwrap_or(plan.clone());
            let buffers = [plan, source_binding, target_binding.clone()];
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(program.pipeline(grid.route));
            pass.set_bind_group(0, &program.bind(gpu, buffers), &[]);
            // A large tensor has more tiles than one dimension allows workgroups, so use two.
            let high = grid.tiles().div_ceil(most_groups.max(1));
            pass.dispatch_workgroups(grid.tiles().div_ceil(high), high, 1);
        }
        Ok(())
    })
}

/// A new buffer for a shader to read the plan from.
fn send_plan(
    op: &'static str,
    gpu: &Gpu,
    encoder: &mut wgpu::CommandEncoder,
    plan: &[u32],
) -> Result<wgpu::Buffer, GpuError> {
    let bytes = bytemuck::cast_slice(plan);
    // Only millions of scales and offsets can make a plan too large.
    check_limit(op, gpu, bytes.len())?;
    let buffer = allocate(
        op,
        gpu,
        bytes.len(),
        BufferUsages::STORAGE | BufferUsages::COPY_DST,
    )?;
    send(op, gpu, encoder, bytes, &buffer)?;
    Ok(buffer)
}

/// A copy of all the words of `storage`.
fn duplicate(op: &'static str, storage: &Storage) -> Storage {
    let mut copy = Storage::new(op, &storage.gpu, storage.bytes);
    let words = DynRank::assume(&[storage.bytes.div_ceil(WORD)], 1);
    let words = Place::whole(op, words).expect("the words are in one buffer");
    let written = queue(op, &copy, words, WORD, Reading::of(storage, words));
    copy.record(written);
    copy
}

/// Binds a buffer that the program has supplied, so that wgpu reports now if it is of another
/// device or has been destroyed.
pub(super) fn check_binding(op: &'static str, storage: &Storage) -> Result<(), GpuError> {
    let gpu = &storage.gpu;
    gpu.submit(op, |_| {
        let layout = shaders::layout(
            gpu,
            &[wgpu::BufferBindingType::Storage { read_only: false }],
        );
        shaders::bind(gpu, &layout, [storage.binding()?]);
        Ok(())
    })
}
