//! Reduces a tensor, over everything or along some axes.

use crate::kernel::reduce::job::{ReduceJob, of_slice};
use crate::kernel::reduce::passes::Passes;
use crate::kernel::reduce::pool::pool;
use crate::kernel::reduce::reducer::Reducer;
use crate::kernel::threads::Threads;
use crate::layout::{StridedLayout, advance};
use crate::plan::loops::{UNPLANNED_RANK, each_unplanned};
use crate::plan::reduce::{Request, SLAB, lowest_if_dense};
use crate::shape::{resolve_axis, same_len, shape_of};
use crate::tensor::compute::walk::{FEW_ELEMENTS, may_be_few};
use crate::tensor::raw::Raw;
use crate::tensor::{Tensor, TensorRef, View};
use crate::{DynRank, Error, ReduceAxis, Scalar, Shape};
use alloc::{format, vec};
use core::array::from_fn;
use core::ops::Range;

/// Reduces all of `tensor`, for an operation called `op`.
#[inline]
pub fn reduce_all<R: Reducer<T>, T: Scalar, S: Shape>(
    op: &'static str,
    tensor: &TensorRef<T, S>,
) -> Result<R::Output, Error> {
    if const { !matches!((S::RANK, S::COUNT), (Some(1), None)) } {
        return by_any_route::<R, T, S>(op, tensor);
    }
    // A loop over short rows is fast only if the compiler inlines its whole body. So a row of a
    // length that is not known has only the shortest route here.
    #[inline(never)]
    fn apart<R: Reducer<T>, T: Scalar, S: Shape>(
        op: &'static str,
        threads: Threads,
        view: View<T, S>,
    ) -> Result<R::Output, Error> {
        by_any_route::<R, T, S>(op, view.on(threads))
    }
    let len = tensor.len();
    if !((1..8).contains(&len) && tensor.strides()[0] == 1) {
        return apart::<R, T, S>(op, tensor.threads(), tensor.view());
    }
    // SAFETY: `tensor` is borrowed, and its elements lie side by side.
    let xs = unsafe { core::slice::from_raw_parts(tensor.as_ptr(), len) };
    R::finish(R::of_few(xs, 0, 1), len).map_err(|sum| does_not_fit::<R::Output>(op, sum))
}

/// Does [`reduce_all`] by the cheapest route that the layout allows.
#[inline]
fn by_any_route<R: Reducer<T>, T: Scalar, S: Shape>(
    op: &'static str,
    tensor: &TensorRef<T, S>,
) -> Result<R::Output, Error> {
    let (raw, len) = (&tensor.raw, tensor.len());
    // A larger sum is divided into slabs, and must round the same on any number of threads.
    let state = if let Some(xs) = tensor.as_slice().filter(|_| (1..2 * SLAB).contains(&len)) {
        of_slice::<T, R>(xs, S::COUNT.is_some())
    } else if const { may_be_few::<S>() } && (1..=FEW_ELEMENTS).contains(&len) {
        let (mut state, mut position) = (R::start(), 0);
        each_unplanned(
            &raw.layout.extents(),
            [raw.layout.strides()],
            #[inline(always)]
            |[offset]| {
                // SAFETY: by rule 2 this is an element, and `tensor` is borrowed.
                let x = unsafe { raw.ptr.offset(offset).read() };
                (state, position) = (R::then(state, R::of_few(&[x], position, 1)), position + 1);
            },
        );
        state
    } else {
        return reduce_planned::<R, T, S>(op, tensor.threads(), tensor.view());
    };
    R::finish(state, len).map_err(|sum| does_not_fit::<R::Output>(op, sum))
}

/// The rest of [`by_any_route`], apart so that the short routes are small enough to inline.
#[inline(never)]
fn reduce_planned<R: Reducer<T>, T: Scalar, S: Shape>(
    op: &'static str,
    threads: Threads,
    view: View<T, S>,
) -> Result<R::Output, Error> {
    let (extents, mut result) = (view.raw.layout.extents(), R::Output::default());
    if !R::NEEDS_POSITIONS
        && (1..2 * SLAB).contains(&view.len())
        && let Some(lowest) = lowest_if_dense(&extents, view.strides())
    {
        // SAFETY: `view` is borrowed, and its elements lie side by side from the lowest on.
        let xs = unsafe { core::slice::from_raw_parts(view.as_ptr().offset(lowest), view.len()) };
        return R::finish(of_slice::<T, R>(xs, false), xs.len())
            .map_err(|sum| does_not_fit::<R::Output>(op, sum));
    }
    // SAFETY: `view` is borrowed, and there is one result.
    unsafe {
        Elements::of(&view.raw, &extents).reduce::<R>(
            op,
            threads,
            0..extents.len(),
            None,
            &raw mut result,
        )
    }?;
    Ok(result)
}

/// Reduces the `axes` of `tensor`, as [`reduce_all`] does all of them. `shape` has an element for
/// each position on the other axes.
#[inline]
pub fn reduce_axes<R: Reducer<T>, T: Scalar, S: Shape, O: Shape>(
    op: &'static str,
    tensor: &TensorRef<T, S>,
    axes: Range<usize>,
    shape: O,
) -> Result<Tensor<R::Output, O>, Error> {
    if const { matches!(S::RANK, Some(1)) } && axes.len() == 1 {
        let result = reduce_all::<R, T, S>(op, tensor)?;
        return Tensor::new(op, vec![result], shape);
    }
    let extents = tensor.raw.layout.extents();
    let source = Elements::of(&tensor.raw, &extents);
    source.check::<R>(op, axes.clone())?;
    let results = extents[..axes.start]
        .iter()
        .chain(&extents[axes.end..])
        .product();
    same_len(
        op,
        "elements",
        StridedLayout::row_major(op, shape)?.len(),
        results,
    )?;
    // Windows need several axes to be reduced, which only `reduce!` can ask for. It has no static
    // shapes here, so other callers are spared the time to compile the passes.
    let passes = if const { S::RANK.is_none() && O::RANK.is_none() } {
        Passes::of::<T, R>()
    } else {
        None
    };
    // SAFETY: `tensor` is borrowed. The new elements are one for each result, and are all written.
    unsafe {
        Tensor::build(op, shape, |new| {
            source.reduce::<R>(op, tensor.threads(), axes, passes, new.ptr.as_ptr())
        })
    }
}

/// The position of `axis`, and what is left of `shape` once that is reduced.
#[inline]
pub fn reduced_shape<S: Shape, A: ReduceAxis<S>>(
    op: &'static str,
    shape: S,
    axis: A,
) -> Result<(usize, A::Reduced), Error> {
    let ((number, kept), old) = (axis.number_and_kept(), shape.extents());
    let (axis, mut extents) = (resolve_axis(op, number, old.len())?, S::axes(1));
    for other in (0..old.len()).filter(|&other| other != axis) {
        extents[other - usize::from(other > axis && !kept)] = old[other];
    }
    Ok((
        axis,
        shape_of(op, &extents[..old.len() - usize::from(!kept)])?,
    ))
}

/// A tensor without the type of its shape, so that what follows is compiled once for all shapes.
#[derive(Clone, Copy)]
struct Elements<'a, T> {
    first: *const T,
    extents: &'a [usize],
    strides: &'a [isize],
}

impl<'a, T: Scalar> Elements<'a, T> {
    #[inline]
    fn of(raw: &'a Raw<T, impl Shape>, extents: &'a [usize]) -> Self {
        let (first, strides) = (raw.ptr.as_ptr(), raw.layout.strides());
        Self {
            first,
            extents,
            strides,
        }
    }

    /// How many elements go into each result, if `R` can take so many.
    fn check<R: Reducer<T>>(
        self,
        op: &'static str,
        mut axes: Range<usize>,
    ) -> Result<usize, Error> {
        let count: usize = self.extents[axes.clone()].iter().product();
        if count as u64 > R::MOST_ELEMENTS && !self.extents.contains(&0) {
            let reason = format!(
                "{count} elements go into one sum, and the limit is {}",
                R::MOST_ELEMENTS
            );
            return Err(Error::InvalidArgument { op, reason });
        }
        match axes.find(|&axis| R::NEEDS_ELEMENT && self.extents[axis] == 0) {
            Some(axis) => Err(Error::EmptyAxis { op, axis }),
            None => Ok(count),
        }
    }

    /// Writes each result if it succeeds.
    ///
    /// # Safety
    /// The elements are borrowed, and `out` has room for a result for each position on the axes
    /// other than `axes`. Any `passes` are those of `R`.
    unsafe fn reduce<R: Reducer<T>>(
        self,
        op: &'static str,
        threads: Threads,
        axes: Range<usize>,
        passes: Option<Passes>,
        out: *mut R::Output,
    ) -> Result<(), Error> {
        let (
            Self {
                first,
                extents,
                strides,
            },
            count,
        ) = (self, self.check::<R>(op, axes.clone())?);
        let (mut result_strides, mut results) = ([0; DynRank::MAX], 1_usize);
        for axis in (0..extents.len()).rev().filter(|axis| !axes.contains(axis)) {
            (result_strides[axis], results) = (results.cast_signed(), results * extents[axis]);
        }
        let request = Request {
            extents,
            strides,
            result_strides: &result_strides[..extents.len()],
            size: size_of::<T>(),
            needs_positions: R::NEEDS_POSITIONS,
            takes_pairs: R::OF_PAIRS.is_some(),
        };
        // SAFETY: the caller has borrowed the elements, and gives room for a result for each
        // position of the kept axes. The request describes both.
        let overflow = unsafe {
            if results * count == 0 {
                (0..results).for_each(|result| {
                    out.add(result)
                        .write(R::finish(R::start(), 0).unwrap_or_default())
                });
                None
            } else if results * count <= FEW_ELEMENTS
                && extents.len() <= UNPLANNED_RANK
                && axes.len() == 1
            {
                self.few::<R>(axes.start, out)
            } else if let Some(passes) = &passes
                && pool(&request, passes, threads, (out.cast(), first.cast()))
            {
                None
            } else {
                ReduceJob::<T, R>::new(&request, first, out).run(threads)
            }
        };
        overflow.map_or(Ok(()), |sum| Err(does_not_fit::<R::Output>(op, sum)))
    }

    /// Reduces one `axis` of too few elements to plan for, and returns the first sum that does not
    /// fit, if any.
    ///
    /// # Safety
    /// As for [`reduce`](Self::reduce), and there is an element.
    unsafe fn few<R: Reducer<T>>(self, axis: usize, mut out: *mut R::Output) -> Option<i128> {
        let (count, step, rank) = (self.extents[axis], self.strides[axis], self.extents.len());
        let kept: [_; UNPLANNED_RANK] = from_fn(|k| {
            if k < rank && k != axis {
                self.extents[k]
            } else {
                1
            }
        });
        let mut overflow = None;
        each_unplanned(&kept[..rank], [self.strides], |[offset]| {
            let mut state = R::start();
            for position in 0..count {
                // SAFETY: by rule 2 this is an element, and the caller has borrowed it.
                let x = unsafe { self.first.offset(advance(offset, position, step)).read() };
                state = R::then(state, R::of_few(&[x], position, 1));
            }
            let result = R::finish(state, count);
            overflow = overflow.or(result.err());
            // SAFETY: this is called once for each result, in their order.
            unsafe { out.write(result.unwrap_or_default()) };
            out = out.wrapping_add(1);
        });
        overflow
    }
}

#[cold]
fn does_not_fit<U>(op: &'static str, sum: i128) -> Error {
    let reason = format!(
        "the sum {sum} does not fit `{}`",
        core::any::type_name::<U>()
    );
    Error::InvalidArgument { op, reason }
}
