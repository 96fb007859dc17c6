//! One reduction from start to end, in units of work that threads can share.

use super::feeder::{Ends, Feeder};
use super::reducer::{Reducer, State};
use super::tile::Tile;
use crate::Scalar;
use crate::kernel::addresses::Addresses;
use crate::kernel::contract::Source;
use crate::kernel::vector::vectorized;
use crate::plan::loops::positions;
use crate::plan::reduce::{Reduction, Request};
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
    pub fn tile(&self) -> Tile<T, R> {
        Tile::new(positions(&self.plan.reduced))
    }

    /// Writes the results of these tiles. It returns the first sum that does not fit, if any.
    ///
    /// # Safety
    ///
    /// The tiles exist, and no other thread writes their results meanwhile.
    pub unsafe fn run(&self, tiles: Range<usize>) -> Option<i128> {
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

    /// Resets `results`, and adds the elements of one slab of one tile to them. Threads call this
    /// to share the slabs of a tile.
    #[cfg(feature = "rayon")]
    pub fn accumulate(&self, tile: usize, slab: usize, results: &mut Tile<T, R>) {
        assert!(tile < self.plan.tiles() && slab < self.plan.slabs);
        // SAFETY: the caller of `new` guaranteed that the elements meet the contract, and the
        // assertion shows that the tile and the slab exist. This call writes no results.
        unsafe { Feeder::new(&self.plan, self.ends).accumulate(tile, slab, results) }
    }

    /// Writes the `results` of a tile, and returns the first sum that does not fit, if any.
    ///
    /// # Safety
    ///
    /// As for [`run`](Self::run), and `results` were [accumulated](Self::accumulate) for this tile.
    #[cfg(feature = "rayon")]
    pub unsafe fn deliver(&self, tile: usize, results: &mut Tile<T, R>) -> Option<i128> {
        // SAFETY: the caller of `new` guaranteed that the results meet the contract. This caller
        // guarantees that `results` are this tile's, and that no other thread writes them.
        unsafe { Feeder::new(&self.plan, self.ends).deliver(tile, results) };
        results.overflow
    }
}
