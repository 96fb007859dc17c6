//! Builds the elements of a new tensor in stretches, which several threads may fill.

use super::owned::with_room;
use crate::kernel::threads::Threads;
use crate::{DynRank, Element, Error, Shape, Split, TensorRef, View};
use alloc::vec::Vec;
use core::{mem::MaybeUninit, ops::Range};

/// Room for a stretch of results, which is filled from its start.
pub struct Results<'a, U> {
    room: &'a mut [MaybeUninit<U>],
    len: usize,
}

impl<U: Copy> Results<'_, U> {
    /// Appends `items`, as far as there is room, and returns them in their new place.
    #[inline(always)]
    pub fn extend(&mut self, items: impl IntoIterator<Item = U>) -> &mut [U] {
        let (free, mut count) = (&mut self.room[self.len..], 0);
        for (slot, item) in free.iter_mut().zip(items) {
            slot.write(item);
            count += 1;
        }
        self.len += count;
        // SAFETY: the loop has just written the first `count` slots.
        unsafe { free[..count].assume_init_mut() }
    }
}

/// `units` times `unit` results. `fill` is given the numbers of some units, and must append all
/// their results. `bytes` is how much memory the whole work goes through.
#[inline]
pub fn collect<U: Copy + Send>(
    op: &'static str,
    threads: Threads,
    [units, unit, bytes]: [usize; 3],
    fill: impl Fn(Range<usize>, &mut Results<U>) -> Result<(), Error> + Sync,
) -> Result<Vec<U>, Error> {
    let len = units * unit;
    let mut results = with_room(op, len)?;
    if len > 0 {
        let room = &mut results.spare_capacity_mut()[..len];
        threads.each_stretch(room, (unit, bytes), |numbers, room| {
            let mut stretch = Results { room, len: 0 };
            fill(numbers, &mut stretch)?;
            assert_eq!(stretch.len, stretch.room.len(), "each result is written");
            Ok(())
        })?;
    }
    // SAFETY: the stretches cover the first `len` slots, and each has been filled.
    unsafe { results.set_len(len) };
    Ok(results)
}

/// A result for each element of `tensor`, in row-major order. `fill` is given parts of the tensor
/// that are whole from the axis `whole_from` on, and must append the results of each.
#[inline]
pub fn collect_by_parts<T: Element + Sync, S: Shape, U: Copy + Send>(
    op: &'static str,
    tensor: &TensorRef<T, S>,
    whole_from: usize,
    fill: impl Fn(View<T, DynRank>, &mut Results<U>) -> Result<(), Error> + Sync,
) -> Result<Vec<U>, Error> {
    let (whole, len) = (tensor.view().into_dyn(), tensor.len());
    let axis = (0..whole_from).find(|&axis| whole.extent(axis) > 1);
    let units = axis.map_or(1, |axis| whole.extent(axis));
    let bytes = len.saturating_mul(size_of::<T>() + size_of::<U>());
    collect(
        op,
        tensor.threads(),
        [units, len / units, bytes],
        |positions, results| {
            let part = axis.filter(|_| positions.len() < units);
            fill(
                part.map_or(whole, |axis| whole.slice_axis(axis, positions)),
                results,
            )
        },
    )
}
