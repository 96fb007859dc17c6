//! Queues the dispatches of one write.

use super::blocks::{self, CHANNEL};
use super::conversion::{Table, pieces};
use super::reading::Reading;
use super::tiles::Grid;
use crate::__ops::{PadWindow, Place};
use crate::gpu::device::WORD;
use crate::gpu::error::GpuError;
use crate::gpu::shader::source::{Format, Variant};
use crate::gpu::storage::Storage;
use crate::{DynRank, Error, Shape, Span, Split};
use alloc::vec::Vec;
use core::ops::Range;

/// The most bytes of conversion tables that one dispatch gets.
const MOST_TABLE_BYTES: usize = 1 << 20;

/// Queues a write of the elements at `place`, which have `size` bytes each.
///
/// If the device fails, or the source is marked by an earlier failure, the error is stored in
/// `target` and not returned. The only error that is returned is for a source on another device,
/// and then nothing is written.
pub fn write(
    op: &'static str,
    target: &Storage,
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
    let source_buffer = reading
        .source
        .map(|(source, _)| source.buffer())
        .transpose()?;
    let shares_buffer = source_buffer == Some(target.buffer()?);
    if place.layout.is_empty() {
        return Ok(());
    }
    let Some((source, source_place)) = reading.source else {
        return dispatch(op, target, place, size, reading, 0..0);
    };
    if shares_buffer {
        // The views are parts of one tensor, or the program has made two tensors from one buffer.
        // A shader may not read the buffer that it writes, so it reads a copy.
        let source_size = reading.conversion.map_or(size, |_| size_of::<u8>());
        let (copy, in_copy) = duplicate(op, source, source_place, source_size)?;
        let source = Some((&copy, in_copy));
        return queue(op, target, place, size, Reading { source, ..reading });
    }
    let Some(axis) = reading.conversion.and_then(|conversion| conversion.axis) else {
        return dispatch(op, target, place, size, reading, 0..1);
    };

    // The tables get at most half of the largest buffer, which leaves room for the rest of the plan.
    let room = MOST_TABLE_BYTES.min(target.gpu.max_tensor_bytes() / 2);
    let most_channels = (room / size_of::<Table>()).max(1);
    let window = PadWindow {
        origin: reading.origin[axis],
        len: place.layout.extents()[axis],
        extent: source_place.layout.extents()[axis],
    };
    if window.extent <= most_channels {
        return dispatch(op, target, place, size, reading, 0..window.extent);
    }
    for piece in pieces(window, reading.border, most_channels) {
        let span = Span::window(piece.positions.start, piece.positions.len());
        let part = place.try_slice_axis(axis, span)?;
        let mut shifted = reading;
        shifted.origin[axis] += piece.positions.start.cast_signed();
        dispatch(op, target, part, size, shifted, piece.channels)?;
    }
    Ok(())
}

/// Submits a write that is not empty. A write that converts gets the tables of only these
/// `channels`, so it must read no others.
fn dispatch(
    op: &'static str,
    target: &Storage,
    place: Place<DynRank>,
    size: usize,
    reading: Reading,
    channels: Range<usize>,
) -> Result<(), GpuError> {
    let (gpu, device) = (&target.gpu, target.gpu.guarded());
    let source = reading
        .source
        .map(|(source, _)| source.bound())
        .transpose()?;
    let (target, layouts) = (target.bound()?, gpu.layouts(op)?);
    let variant = Variant {
        rank: place.layout.rank(),
        format: Format {
            bytes: size.min(WORD),
            converts: reading.conversion.is_some(),
        },
    };
    let program = gpu.programs().get(op, device, layouts, variant)?;
    let first_channel = channels.start.cast_signed();
    let tables = reading
        .conversion
        .map_or(Vec::new(), |conversion| conversion.tables(channels));

    let mut used = Vec::new();
    device.submit(op, |encoder| {
        for mut block in blocks::plan(place, size, &reading) {
            block.start[CHANNEL] = block.start[CHANNEL].wrapping_sub(first_channel);
            let grid = Grid::new(block, variant.format);
            let words = grid.encode(&reading, variant, &tables);
            let bytes = bytemuck::cast_slice(&words);
            let plan = gpu.plan_buffers().take(op, device, layouts, bytes.len())?;
            plan.send(op, encoder, bytes)?;

            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(program.pipeline(grid.route));
            pass.set_bind_group(0, &plan.group, &[]);
            // A fill reads nothing, but its shader still needs a source to be bound.
            pass.set_bind_group(
                1,
                source.map_or(&plan.group, |source| &source.as_source),
                &[],
            );
            pass.set_bind_group(2, &target.as_target, &[]);
            // A large tensor has more tiles than one dimension allows workgroups, so use two.
            let high = grid.tiles().div_ceil(device.most_workgroups.max(1));
            pass.dispatch_workgroups(grid.tiles().div_ceil(high), high, 1);
            used.push(plan);
        }
        Ok(())
    })?;
    for plan in used {
        gpu.plan_buffers().give_back(plan);
    }
    Ok(())
}

/// Copies the elements at `place`, which have `size` bytes each, to a new buffer. Returns that
/// buffer and the place of the elements in it.
fn duplicate(
    op: &'static str,
    storage: &Storage,
    place: Place<DynRank>,
    size: usize,
) -> Result<(Storage, Place<DynRank>), GpuError> {
    let copy = |from: Place<DynRank>, size: usize| {
        let packed = Place::whole(op, from.layout.shape())?;
        let copy = Storage::new(op, &storage.gpu, from.layout.len() * size);
        queue(op, &copy, packed, size, Reading::of(storage, from))?;
        Ok::<_, GpuError>((copy, packed))
    };
    if place.layout.len() < storage.bytes / size {
        return copy(place, size);
    }
    // A view that repeats elements may be far larger than its buffer, so copy the buffer instead.
    let words = DynRank::assume(&[storage.bytes.div_ceil(WORD)], 1);
    Ok((copy(Place::whole(op, words)?, WORD)?.0, place))
}
