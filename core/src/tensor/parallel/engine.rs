//! Cuts an output into slabs, and runs the single-threaded kernels on each.

use crate::kernel::Padding;
use crate::kernel::reduce::job::ReduceJob;
use crate::kernel::reduce::reducer::Reducer;
use crate::kernel::vector::Isa;
use crate::kernel::zip::{Sequence, Strided};
use crate::plan::loops::positions;
use crate::plan::reduce::SLAB;
use crate::shape::List;
use crate::tensor::compute::walk::{Inputs, Output, operands, planned, walk};
use crate::tensor::moves::engine::{Engine, Serial};
use crate::tensor::owned::with_room;
use crate::tensor::raw::Raw;
use crate::{DynRank, Element, Error, Scalar, Shape, Span, Tensor};
use alloc::{boxed::Box, vec::Vec};
use core::marker::PhantomData;
use core::ops::Range;
use rayon::prelude::*;

/// Waking a thread costs about as much as copying this many bytes.
const SLAB_BYTES: usize = 256 * 1024;

/// Raw pointers on their way to other threads.
pub(super) struct Sent<T>(pub T);

// SAFETY: the threads only move the elements as bytes, so no code sees a `T` on them, and an
// `Element` has no interior mutability.
unsafe impl<T: Element, S: Shape> Sync for Sent<&Raw<T, S>> {}

// SAFETY: the threads share the elements of the two sides, which are `Sync`, and each makes its own
// elements of the result, which are `Send`.
#[cfg(feature = "matmul")]
unsafe impl<T: Send + Sync> Sync for Sent<crate::kernel::product::Origins<T>> {}

/// The operands of a walk that reads an `Item` from its inputs and gives `&mut O` to its closure.
type Operands<'a, Item, O> = (List<Strided<'a>>, PhantomData<(Item, O)>);

// SAFETY: the threads share the inputs, whose elements are `Sync`, and each has its own elements of
// the output, which are `Send`.
unsafe impl<Item: Sync, O: Send> Sync for Sent<Operands<'_, Item, O>> {}

impl<T> Sent<T> {
    /// A closure that used the field would capture it without the wrapper.
    pub fn get(&self) -> &T {
        &self.0
    }
}

#[inline]
fn is_small(extents: &[usize], size: usize) -> bool {
    extents.is_empty() || extents.iter().product::<usize>().saturating_mul(size) < 2 * SLAB_BYTES
}

/// Calls `job(axis, positions)` for slabs that cover an output once. The output is not small.
fn each_slab(
    extents: &[usize],
    strides: &[isize],
    size: usize,
    job: &(dyn Fn(usize, Range<usize>) + Sync),
) {
    let bytes = extents.iter().product::<usize>().saturating_mul(size);
    let wanted = rayon::current_num_threads().min(bytes / SLAB_BYTES);
    // The outermost axis that divides about evenly keeps each thread in memory of its own.
    let evenness = |axis: usize| {
        if extents[axis].is_multiple_of(wanted) {
            8 * wanted
        } else {
            extents[axis].min(8 * wanted)
        }
    };
    let axis = (0..extents.len())
        .max_by_key(|&axis| {
            (
                extents[axis] > 1,
                evenness(axis),
                strides[axis].unsigned_abs(),
            )
        })
        .unwrap_or(0);
    let (extent, len) = (extents[axis], extents[axis].div_ceil(wanted));
    each_on_pool(extent.div_ceil(len), |slab| {
        job(axis, slab * len..extent.min((slab + 1) * len))
    })
    .collect()
}

/// `job` of each number below `count`, with the instructions that the calling thread has chosen.
pub(super) fn each_on_pool<R: Send>(
    count: usize,
    job: impl Fn(usize) -> R + Sync + Send,
) -> impl IndexedParallelIterator<Item = R> {
    let isa = Isa::current();
    (0..count)
        .into_par_iter()
        .map(move |number| isa.force(|| job(number)))
}

fn slab<T, S: Shape>(
    whole: &Raw<T, S>,
    axis: usize,
    positions: &Range<usize>,
) -> Raw<T, S::Erased> {
    let part = whole.part(|layout| layout.narrow_axis("par", axis, Span::from(positions.clone())));
    part.expect("the slab lies on the axis")
}

/// rayon's current pool.
pub(super) enum Pool {}

impl Engine for Pool {
    #[inline]
    unsafe fn copy<T: Element, S: Shape>(dst: &Raw<T, S>, src: &Raw<T, impl Shape>) {
        let extents = dst.layout.extents();
        if is_small(&extents, size_of::<T>()) {
            // SAFETY: the caller guarantees equal extents, and the layout invariant for both sides.
            return unsafe { Serial::copy(dst, src) };
        }
        let (to, from) = (Sent(dst), Sent(src));
        each_slab(
            &extents,
            dst.layout.strides(),
            size_of::<T>(),
            &|axis, positions| {
                let (dst, src) = (to.get(), from.get());
                // SAFETY: the caller guarantees equal extents, and the layout invariant for both
                // sides. By its rule 3, the slabs of `dst` share no element.
                unsafe { Serial::copy(&slab(dst, axis, &positions), &slab(src, axis, &positions)) }
            },
        );
    }

    #[inline]
    unsafe fn pad<T: Element, O: Shape, S: Shape>(
        dst: &Raw<T, O>,
        src: &Raw<T, S>,
        origin: &[isize],
        padding: Padding,
    ) {
        let extents = dst.layout.extents();
        if is_small(&extents, size_of::<T>()) {
            // SAFETY: the caller guarantees the layout invariant for both sides, and a window and a
            // border that suit them.
            return unsafe { Serial::pad(dst, src, origin, padding) };
        }
        let (to, from) = (Sent(dst), Sent(src));
        each_slab(
            &extents,
            dst.layout.strides(),
            size_of::<T>(),
            &|axis, positions| {
                let mut moved = [0; DynRank::MAX];
                moved[..origin.len()].copy_from_slice(origin);
                moved[axis] += positions.start.cast_signed();
                // SAFETY: the slab's window lies inside the caller's, and by rule 3 the slabs of `dst`
                // share no element.
                unsafe {
                    Serial::pad(
                        &slab(to.get(), axis, &positions),
                        from.get(),
                        &moved[..origin.len()],
                        padding,
                    )
                }
            },
        );
    }

    unsafe fn reduce<T: Scalar, R: Reducer<T>>(job: &ReduceJob<T, R>) -> Option<i128> {
        let (tiles, slabs) = (job.plan.tiles(), job.plan.slabs);
        let len = positions(&job.plan.kept) * positions(&job.plan.reduced);
        let shares = rayon::current_num_threads()
            .min(len / SLAB)
            .min(tiles * slabs);
        if shares < 2 {
            // SAFETY: the caller guarantees that nothing else uses the results.
            return unsafe { Serial::reduce(job) };
        }
        if slabs == 1 {
            let each = tiles.div_ceil(shares);
            // SAFETY: the caller guarantees that nothing else uses the results, and each tile is in
            // one share.
            let run =
                |share: usize| unsafe { job.run(share * each..tiles.min((share + 1) * each)) };
            return each_on_pool(tiles.div_ceil(each), run).reduce(|| None, Option::or);
        }
        // There are only a few slabs in all. They are joined in order, as one thread would join them.
        let accumulate = |unit: usize| {
            let mut results = Box::new(job.tile());
            job.accumulate(unit / slabs, unit % slabs, &mut results);
            results
        };
        let mut partial: Vec<_> = each_on_pool(tiles * slabs, accumulate).collect();
        partial
            .chunks_mut(slabs)
            .enumerate()
            .find_map(|(tile, slabs)| {
                let (results, later) = slabs.split_first_mut()?;
                later.iter_mut().for_each(|next| results.absorb(next));
                // SAFETY: the caller guarantees that nothing else uses the results, and these are
                // those of this tile.
                unsafe { job.deliver(tile, results) }
            })
    }
}

/// Like [`walk`], in any order and on the pool.
///
/// # Safety
/// As for `walk`.
#[inline]
pub(super) unsafe fn walk_on_pool<Item: Sync, I: Inputs<Item>, O: Send, S: Shape>(
    inputs: &I,
    out: Output<O, S>,
    f: impl Fn(&mut O, Item) + Sync,
) -> Result<(), Error> {
    let (op, extents) = ("zip", out.layout.shape().extents());
    let size = I::ELEMENTS
        .iter()
        .fold(size_of::<O>(), |most, element| most.max(element.0));
    if is_small(&extents, size) {
        // SAFETY: the caller guarantees that `out` keeps the invariant for a mutable borrow, and that
        // `f` keeps to its access.
        return unsafe { walk(op, inputs, out, Sequence::Any, &f) };
    }
    let layouts = inputs.layouts(op, out.layout)?;
    let origins = inputs.origins(out.first.cast());
    let list = operands::<Item, I, O, S>(origins, &layouts, out.access);
    let whole: Sent<Operands<Item, O>> = Sent((list, PhantomData));
    each_slab(&extents, out.layout.strides(), size, &|axis, positions| {
        let (mut lens, mut parts) = ([0; DynRank::MAX], whole.get().0);
        lens[..extents.len()].copy_from_slice(&extents);
        lens[axis] = positions.len();
        for part in &mut *parts {
            let offset =
                positions.start.cast_signed() * part.strides[axis] * part.size.cast_signed();
            part.ptr = part.ptr.wrapping_offset(offset);
        }
        // SAFETY: these are slabs of the caller's operands, and by rule 3 they share no output.
        unsafe { planned::<Item, I, O>(&lens[..extents.len()], &parts, Sequence::Any, &mut &f) }
    });
    Ok(())
}

/// `f` of each of `items`, on the pool. If `f` panics, rayon drops the results so far. A walk could
/// not, because it keeps no record of where it has been.
pub(super) fn map_and_drop_on_panic<Item: Send, U: Send, S: Shape>(
    items: Tensor<Item, S>,
    f: impl Fn(Item) -> U + Sync,
) -> Result<Tensor<U, S>, Error> {
    let (op, shape) = ("zip", items.shape());
    let mut results = with_room(op, items.len())?;
    let share = SLAB_BYTES.div_ceil(size_of::<Item>().max(size_of::<U>()).max(1));
    let items = items.into_vec().into_par_iter().with_min_len(share);
    items.map(&f).collect_into_vec(&mut results);
    Tensor::new(op, results, shape)
}
