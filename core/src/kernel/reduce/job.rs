//! One reduction from start to end, in units of work that threads can share.

use super::feeder::{Ends, Feeder};
use super::reducer::{Reducer, State};
use super::tile::Tile;
use crate::Scalar;
use crate::kernel::addresses::Addresses;
use crate::kernel::contract::Source;
use crate::kernel::threads::{Threads, each_item};
use crate::kernel::vector::vectorized;
use crate::plan::loops::positions;
use crate::plan::reduce::{Reduction, Request, SLAB};
use alloc::{boxed::Box, vec, vec::Vec};
use core::marker::PhantomData;
use core::ops::Range;

/// Reduces a slice that is not empty to a running result. Short slices are reduced inline, so that
/// a small static shape compiles to code without loops.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn of_slice<T: Scalar, R: Reducer<T>>(xs: &[T], is_static: bool) -> State<T, R> {
    #[inline(never)]
    fn by_vectors<T: Scalar, R: Reducer<T>>(xs: &[T]) -> State<T, R> {
        vectorized(
            #[inline(always)]
            move || R::of_many(xs, 0, 1),
        )
    }
    match xs.len() {
        ..8 => R::of_few(xs, 0, 1),
        ..=32 if is_static => R::of_many(xs, 0, 1),
        _ => by_vectors::<T, R>(xs),
    }
}

/// A planned reduction of elements of type `T`.
#[allow(missing_debug_implementations, reason = "it cannot be named outside")]
pub struct ReduceJob<T, R> {
    pub(crate) plan: Reduction,
    ends: Ends,
    types: PhantomData<fn(T) -> R>,
}

// SAFETY: the elements are `Sync` scalars that are only read. The results are written only by the
// unsafe methods, whose callers give each tile to one thread.
unsafe impl<T: Scalar, R> Sync for ReduceJob<T, R> {}

impl<T: Scalar, R: Reducer<T>> ReduceJob<T, R> {
    /// # Safety
    ///
    /// For as long as the job lives, the request describes aligned elements at `src` and results at
    /// `out`, which meet [the contract](crate::kernel#the-contract).
    #[inline]
    pub(crate) unsafe fn new(request: &Request, src: *const T, out: *mut R::Output) -> Self {
        let (dst, src, strides) = (out.cast(), src.cast(), request.strides);
        debug_assert!(Source { ptr: src, strides }.is_valid(size_of::<T>(), request.extents));
        debug_assert!(
            request.size == size_of::<T>() && request.needs_positions == R::NEEDS_POSITIONS
        );
        Self {
            plan: Reduction::new(request),
            ends: Ends {
                origin: Addresses { dst, src },
                result_size: size_of::<R::Output>(),
                element_size: size_of::<T>(),
            },
            types: PhantomData,
        }
    }

    /// An empty tile of running results for this job.
    #[inline(always)]
    fn tile(&self) -> Tile<T, R> {
        Tile::new(positions(&self.plan.reduced))
    }

    /// Writes the results of these tiles. It returns the first sum that does not fit, if any.
    ///
    /// # Safety
    ///
    /// The tiles exist, and no other thread writes their results meanwhile.
    unsafe fn run_tiles(&self, tiles: Range<usize>) -> Option<i128> {
        let (mut feeder, mut results) = (Feeder::new(&self.plan, self.ends), self.tile());
        for tile in tiles {
            // SAFETY: the caller of `new` guaranteed that the elements and the results meet the
            // contract. This caller guarantees that the tile exists, and that no other thread
            // writes its results.
            unsafe {
                feeder.accumulate(tile, 0, &mut results);
                if self.plan.slabs > 1 {
                    self.later_slabs(&mut feeder, tile, &mut results);
                }
                feeder.deliver(tile, &mut results);
            }
        }
        results.overflow
    }

    /// Adds every slab but the first to `results`. That needs a second tile, which is large. The
    /// function is not inlined, so that only reductions with several slabs use that much stack.
    ///
    /// # Safety
    ///
    /// The tile exists, and `feeder` is this job's.
    #[inline(never)]
    unsafe fn later_slabs(&self, feeder: &mut Feeder, tile: usize, results: &mut Tile<T, R>) {
        let mut next = self.tile();
        for slab in 1..self.plan.slabs {
            // SAFETY: the caller of `new` guaranteed that the elements meet the contract, and this
            // caller that the tile exists. The slab is one of the plan's.
            unsafe { feeder.accumulate(tile, slab, &mut next) };
            results.absorb(&mut next);
        }
    }

    /// Writes all the results. It returns the first sum that does not fit, if any.
    ///
    /// # Safety
    ///
    /// No other thread writes the results meanwhile.
    #[inline]
    pub unsafe fn run(&self, threads: Threads) -> Option<i128> {
        let (tiles, slabs) = (self.plan.tiles(), self.plan.slabs);
        let len = positions(&self.plan.kept) * positions(&self.plan.reduced);
        // SAFETY: the caller lets us write all the results, and these are all the tiles.
        unsafe {
            match threads.shares(len, SLAB).min(tiles * slabs) {
                ..2 => self.run_tiles(0..tiles),
                shares if slabs == 1 => self.share_tiles(shares),
                _ => self.share_slabs(),
            }
        }
    }

    /// Gives each of at most `shares` threads some whole tiles.
    ///
    /// # Safety
    ///
    /// No other thread writes the results meanwhile.
    #[inline(never)]
    unsafe fn share_tiles(&self, shares: usize) -> Option<i128> {
        let tiles = self.plan.tiles();
        let each = tiles.div_ceil(shares);
        let mut overflows = vec![None; tiles.div_ceil(each)];
        each_item(&mut overflows, &|share, overflow| {
            // SAFETY: these tiles exist, and each is in only one share.
            *overflow = unsafe { self.run_tiles(share * each..tiles.min((share + 1) * each)) };
        });
        overflows.into_iter().flatten().next()
    }

    /// Gives each slab to a thread. There are only a few in all, and they are joined in order, as
    /// one thread would join them.
    ///
    /// # Safety
    ///
    /// No other thread writes the results meanwhile.
    #[inline(never)]
    unsafe fn share_slabs(&self) -> Option<i128> {
        let (tiles, slabs) = (self.plan.tiles(), self.plan.slabs);
        let mut partial = Vec::from_iter((0..tiles * slabs).map(|_| Box::new(self.tile())));
        each_item(&mut partial, &|unit, results| {
            let mut feeder = Feeder::new(&self.plan, self.ends);
            // SAFETY: the tile and the slab exist, and `new` was promised that their elements can
            // be read. This call writes no results.
            unsafe { feeder.accumulate(unit / slabs, unit % slabs, &mut **results) }
        });
        let mut feeder = Feeder::new(&self.plan, self.ends);
        (0..tiles)
            .zip(partial.chunks_mut(slabs))
            .find_map(|(tile, slabs)| {
                let (results, later) = slabs.split_first_mut()?;
                later.iter_mut().for_each(|next| results.absorb(next));
                // SAFETY: these were accumulated for this tile, whose results the caller lets us write.
                unsafe { feeder.deliver(tile, &mut **results) };
                results.overflow
            })
    }
}
