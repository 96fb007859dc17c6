//! Cuts an output into slabs, and runs the single-threaded kernels on each.

use crate::kernel::zip::{MAX_OPERANDS, Operand};
use crate::kernel::{Border, Path};
use crate::tensor::compute::zip::{Body, Here, ZipInputs};
use crate::tensor::moves::engine::{Engine, Serial};
use crate::tensor::raw::Raw;
use crate::{DynRank, Element, Shape, Span};
use core::ops::Range;
use rayon::prelude::*;

/// Waking a thread costs about as much as copying this many bytes.
const SLAB_BYTES: usize = 256 * 1024;

/// Raw pointers on their way to other threads.
struct Sent<T>(T);
// SAFETY: it is made only below, of pointers to elements that the public methods bound by `Send`
// and `Sync`, and no two slabs write the same element.
unsafe impl<T> Sync for Sent<T> {}

impl<T> Sent<T> {
    /// A closure that used the field would capture it without the wrapper.
    fn get(&self) -> &T {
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
    let (extent, portable) = (extents[axis], Path::current() == Path::Portable);
    let len = extent.div_ceil(wanted);
    (0..extent.div_ceil(len)).into_par_iter().for_each(|slab| {
        let run = || job(axis, slab * len..extent.min((slab + 1) * len));
        // The choice of kernels belongs to the calling thread.
        if portable {
            crate::kernel::with_portable_kernels(run)
        } else {
            run()
        }
    });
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
            // SAFETY: the caller's promise.
            return unsafe { Serial::copy(dst, src) };
        }
        each_slab(
            &extents,
            dst.layout.strides(),
            size_of::<T>(),
            &|axis, positions| {
                // SAFETY: the caller's promise, and by rule 3 the slabs of `dst` share no element.
                unsafe { Serial::copy(&slab(dst, axis, &positions), &slab(src, axis, &positions)) }
            },
        );
    }

    #[inline]
    unsafe fn pad<T: Element, O: Shape, S: Shape>(
        dst: &Raw<T, O>,
        src: &Raw<T, S>,
        origin: &[isize],
        border: Border,
    ) {
        let extents = dst.layout.extents();
        if is_small(&extents, size_of::<T>()) {
            // SAFETY: the caller's promise.
            return unsafe { Serial::pad(dst, src, origin, border) };
        }
        let border = Sent(border);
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
                        &slab(dst, axis, &positions),
                        src,
                        &moved[..origin.len()],
                        *border.get(),
                    )
                }
            },
        );
    }
}

/// A closure that the threads share.
pub(super) struct Shared<F>(pub F);

impl<I: ZipInputs, O, F: Fn(&mut O, I::Item) + Sync> Body<I, O> for Shared<F> {
    #[inline]
    unsafe fn run(&mut self, extents: &[usize], operands: &[Operand]) {
        // SAFETY: it is called below on the caller's operands, or on slabs of them, which share no
        // output.
        let run = |extents: &[usize], operands: &[Operand]| unsafe {
            Body::<I, O>::run(&mut Here(&self.0), extents, operands)
        };
        let size = operands
            .iter()
            .map(|operand| operand.element.size())
            .max()
            .unwrap_or(0);
        if is_small(extents, size) {
            return run(extents, operands);
        }
        let whole = Sent(operands);
        each_slab(extents, operands[0].strides, size, &|axis, positions| {
            let (mut lens, mut parts, whole) = (
                [0; DynRank::MAX],
                [Operand::NONE; MAX_OPERANDS],
                whole.get(),
            );
            lens[..extents.len()].copy_from_slice(extents);
            lens[axis] = positions.len();
            for (part, operand) in parts.iter_mut().zip(*whole) {
                let offset = positions.start.cast_signed()
                    * operand.strides[axis]
                    * operand.element.size().cast_signed();
                *part = Operand {
                    ptr: operand.ptr.wrapping_offset(offset),
                    ..*operand
                };
            }
            run(&lens[..extents.len()], &parts[..whole.len()]);
        });
    }
}
