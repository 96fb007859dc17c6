//! Adjoints: from the gradient of an operation's output to that of its input.
//!
//! Each function takes the input's shape, the operation's own arguments, and the output's gradient.
//! For the operation `f`, it is the `fᵀ` with `⟨f(x), y⟩ = ⟨x, fᵀ(y)⟩`.

use crate::__ops::{
    PadWindow, Segment, errors, or_panic, read_window, reported_as, resolve_pad, same_extents,
    same_rank, segments, zeros,
};
use crate::{
    DynRank, Error, Integer, Number, Pad, PadMode, PerAxis, SameShape, Shape, Slice, Span,
    SpliceAxis, Split, Tensor, TensorRef, View, ViewMut, zip,
};

/// The adjoint of [`slice`](TensorRef::slice): `gradient` where the slice lies, and zeros elsewhere.
///
/// ```
/// use rankwise::{grad, prelude::*};
///
/// let dx: Tensor<i32, shape![4]> = grad::slice(shape![4], t![::-2], &Tensor::from([1, 2]));
/// assert_eq!(dx.to_vec(), [0, 2, 0, 1]);
/// ```
///
/// # Panics
/// If an index, a Rust range or a window does not fit its axis of `shape`, a step is 0, `gradient`
/// does not have the extents of the output, or `shape` is too large to allocate.
#[track_caller]
pub fn slice<T: Number, S: Shape, O: Shape + SameShape<G>, G: Shape>(
    shape: S,
    slice: Slice<S, O>,
    gradient: &TensorRef<T, G>,
) -> Tensor<T, S> {
    or_panic(try_slice(shape, slice, gradient))
}

/// Like [`slice()`], but returns an error instead of panicking.
///
/// # Errors
/// If an index, a Rust range or a window does not fit its axis of `shape`, a step is 0, `gradient`
/// does not have the extents of the output, or `shape` is too large to allocate.
pub fn try_slice<T: Number, S: Shape, O: Shape + SameShape<G>, G: Shape>(
    shape: S,
    slice: Slice<S, O>,
    gradient: &TensorRef<T, G>,
) -> Result<Tensor<T, S>, Error> {
    embed(
        "grad::slice",
        shape,
        |input| input.try_into_slice_mut(slice),
        gradient,
    )
}

/// The adjoint of whatever `operation` does to a view: `crop`, `center_crop`, `trim`, `permute` and
/// so on, or a chain of them.
///
/// ```
/// use rankwise::{grad, prelude::*};
///
/// let dx = grad::view(shape![4], |x| x.crop([1], size![2]), &Tensor::from([1, 2]));
/// assert_eq!(dx.to_vec(), [0, 1, 2, 0]);
/// ```
///
/// # Panics
/// If `gradient` does not have the extents of the output, or `shape` is too large to allocate.
#[doc(alias = "crop")]
#[track_caller]
pub fn view<T: Number, S: Shape, O: Shape + SameShape<G>, G: Shape>(
    shape: S,
    operation: impl FnOnce(ViewMut<T, S>) -> ViewMut<T, O>,
    gradient: &TensorRef<T, G>,
) -> Tensor<T, S> {
    or_panic(try_view(shape, |input| Ok(operation(input)), gradient))
}

/// Like [`view`], but with an operation that may fail.
///
/// # Errors
/// If `operation` fails, `gradient` does not have the extents of the output, or `shape` is too
/// large to allocate.
pub fn try_view<T: Number, S: Shape, O: Shape + SameShape<G>, G: Shape>(
    shape: S,
    operation: impl FnOnce(ViewMut<T, S>) -> Result<ViewMut<T, O>, Error>,
    gradient: &TensorRef<T, G>,
) -> Result<Tensor<T, S>, Error> {
    embed("grad::view", shape, operation, gradient)
}

/// Makes zeros of `shape`, and writes `gradient` to the part that `operation` takes.
pub(crate) fn embed<T: Number, S: Shape, O: Shape>(
    op: &'static str,
    shape: S,
    operation: impl FnOnce(ViewMut<T, S>) -> Result<ViewMut<T, O>, Error>,
    gradient: &TensorRef<T, impl Shape>,
) -> Result<Tensor<T, S>, Error> {
    let mut input = zeros(op, shape)?;
    let mut output = operation(input.view_mut())?;
    same_extents(op, &output.extents(), &gradient.extents())?;
    output.try_assign(&gradient.view().try_into_shape::<O>()?)?;
    Ok(input)
}

/// The adjoint of [`pad`](TensorRef::pad): each position of the border adds to the element that it
/// repeats. The value of a `Constant` is not read.
///
/// ```
/// use rankwise::{grad, prelude::*};
///
/// let dx = grad::pad(shape![2], pad![(2, 0)], PadMode::Edge, &Tensor::from([1, 2, 3, 4]));
/// assert_eq!(dx.to_vec(), [6, 4]);
/// ```
///
/// # Panics
/// If a width is negative, a mode other than `Constant` has to extend an empty axis, `gradient`
/// does not have the extents of the output, or `shape` is too large to allocate.
#[track_caller]
pub fn pad<T: Number, S: Shape, O: Shape + SameShape<G>, G: Shape>(
    shape: S,
    widths: Pad<S, O>,
    mode: PadMode<T>,
    gradient: &TensorRef<T, G>,
) -> Tensor<T, S> {
    or_panic(try_pad(shape, widths, mode, gradient))
}

/// Like [`pad()`], but returns an error instead of panicking.
///
/// # Errors
/// If a width is negative, a mode other than `Constant` has to extend an empty axis, `gradient`
/// does not have the extents of the output, or `shape` is too large to allocate.
pub fn try_pad<T: Number, S: Shape, O: Shape + SameShape<G>, G: Shape>(
    shape: S,
    widths: Pad<S, O>,
    mode: PadMode<T>,
    gradient: &TensorRef<T, G>,
) -> Result<Tensor<T, S>, Error> {
    let op = "grad::pad";
    let (padded, origin) = resolve_pad(&widths, op, shape)?;
    same_extents(op, &padded.extents(), &gradient.extents())?;
    fold_window(op, shape, &origin[..shape.rank()], mode, gradient)
}

/// The adjoint of [`crop_padded`](TensorRef::crop_padded), whose size is that of `gradient`. With
/// minus the leading widths for `origin`, it serves [`pad_with`](TensorRef::pad_with) too.
///
/// ```
/// use rankwise::{grad, prelude::*};
///
/// let dx = grad::crop_padded(shape![3], [-1], PadMode::Wrap, &Tensor::from([1, 2]));
/// assert_eq!(dx.to_vec(), [2, 0, 1]);
/// ```
///
/// # Panics
/// If `shape`, `origin` and `gradient` differ in rank, a mode other than `Constant` has to extend
/// an empty axis, the window ends past `isize::MAX`, or `shape` is too large to allocate.
#[track_caller]
pub fn crop_padded<T: Number, S: Shape>(
    shape: S,
    origin: impl PerAxis<S, isize>,
    mode: PadMode<T>,
    gradient: &TensorRef<T, impl Shape>,
) -> Tensor<T, S> {
    or_panic(try_crop_padded(shape, origin, mode, gradient))
}

/// Like [`crop_padded`], but returns an error instead of panicking.
///
/// # Errors
/// If `shape`, `origin` and `gradient` differ in rank, a mode other than `Constant` has to extend
/// an empty axis, the window ends past `isize::MAX`, or `shape` is too large to allocate.
pub fn try_crop_padded<T: Number, S: Shape>(
    shape: S,
    origin: impl PerAxis<S, isize>,
    mode: PadMode<T>,
    gradient: &TensorRef<T, impl Shape>,
) -> Result<Tensor<T, S>, Error> {
    fold_window("grad::crop_padded", shape, origin.values(), mode, gradient)
}

/// The adjoint of reading a window at `origin`, which may reach past the border.
fn fold_window<T: Number, S: Shape>(
    op: &'static str,
    shape: S,
    origin: &[isize],
    mode: PadMode<T>,
    gradient: &TensorRef<T, impl Shape>,
) -> Result<Tensor<T, S>, Error> {
    let (extents, window) = (shape.extents(), gradient.extents());
    same_rank(op, extents.len(), origin.len())?;
    same_rank(op, extents.len(), window.len())?;
    if let PadMode::Constant(_) = mode {
        // A constant border repeats no element, so the input's gradient is a window of the
        // output's.
        let mut back = [0; DynRank::MAX];
        for (back, (start, &len)) in back.iter_mut().zip(origin.iter().zip(&*window)) {
            *back = start.saturating_neg().min(len.cast_signed());
        }
        let zero = PadMode::Constant(T::default());
        return read_window(gradient, op, &back[..origin.len()], shape, zero);
    }
    if let Some(axis) = (0..extents.len()).find(|&axis| extents[axis] == 0 && window[axis] > 0) {
        return Err(errors::empty_axis(op, axis));
    }
    let mut input = zeros(op, shape)?;
    if !gradient.is_empty() {
        let (sums, gradient) = (input.view_mut().into_dyn(), gradient.view().into_dyn());
        add_window(op, sums, gradient, origin, mode)?;
    }
    Ok(input)
}

/// Adds each element of `gradient` to the element of `sums` that the window read at that position.
/// `origin` covers only the last axes, because the outer calls have already lined up the others.
fn add_window<T: Number>(
    op: &'static str,
    mut sums: ViewMut<T, DynRank>,
    gradient: View<T, DynRank>,
    origin: &[isize],
    mode: PadMode<T>,
) -> Result<(), Error> {
    let axis = sums.rank() - origin.len();
    let Some((&origin, inner)) = origin.split_first() else {
        return zip((gradient,)).try_update(&mut sums, |sum, (term,)| *sum += term);
    };
    let (len, extent) = (gradient.extents()[axis], sums.extents()[axis]);
    let window = PadWindow {
        origin,
        len,
        extent,
    };
    for Segment { start, len, source } in segments(op, axis, window, &mode)? {
        let Some((first, step)) = source else {
            continue;
        };
        // With a step of 0 all the positions read the same element, so they are added to it one at
        // a time.
        let (times, len) = if step == 0 { (len, 1) } else { (1, len) };
        let read = match step {
            -1 => Span::range(first + 1 - len..=first, -1),
            _ => Span::window(first, len),
        };
        for start in start..start + times {
            let terms = gradient.try_slice_axis(axis, Span::window(start, len))?;
            let sums = sums.view_mut().try_slice_axis(axis, read)?;
            add_window(op, sums, terms, inner, mode)?;
        }
    }
    Ok(())
}

/// The adjoint of [`gather`](crate::TensorRef::gather): a position that is listed twice gets the sum.
///
/// ```
/// use rankwise::{grad, prelude::*};
///
/// let dx = grad::gather(shape![3], Axis::<0>, &Tensor::from([2, 0, 2]), &Tensor::from([1, 2, 3]));
/// assert_eq!(dx.to_vec(), [2, 0, 4]);
/// ```
///
/// # Panics
/// If there is no such axis, an index is out of bounds, `gradient` does not have the extents of the
/// output, or `shape` is too large to allocate.
#[track_caller]
pub fn gather<
    T: Number,
    S: Shape,
    A: SpliceAxis<S, X, Spliced: SameShape<G>>,
    X: Shape,
    G: Shape,
>(
    shape: S,
    axis: A,
    indices: &TensorRef<impl Integer, X>,
    gradient: &TensorRef<T, G>,
) -> Tensor<T, S> {
    or_panic(try_gather(shape, axis, indices, gradient))
}

/// Like [`gather`], but returns an error instead of panicking.
///
/// # Errors
/// If there is no such axis, an index is out of bounds, `gradient` does not have the extents of the
/// output, or `shape` is too large to allocate.
pub fn try_gather<
    T: Number,
    S: Shape,
    A: SpliceAxis<S, X, Spliced: SameShape<G>>,
    X: Shape,
    G: Shape,
>(
    shape: S,
    axis: A,
    indices: &TensorRef<impl Integer, X>,
    gradient: &TensorRef<T, G>,
) -> Result<Tensor<T, S>, Error> {
    let op = "grad::gather";
    let axis = axis.position(op, shape.rank())?;
    let mut output = shape.extents().to_vec();
    output.splice(axis..=axis, indices.extents().iter().copied());
    same_extents(op, &output, &gradient.extents())?;
    let mut input = zeros(op, shape)?;
    let (indices, gradient) = (indices.view().into_dyn(), gradient.view().into_dyn());
    (input
        .view_mut()
        .into_dyn()
        .try_scatter_add(axis, &indices, gradient))
    .map_err(reported_as(op))?;
    Ok(input)
}
