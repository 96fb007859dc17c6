//! The public macros.

/// A copy of a tensor or view with its axes split, reordered and merged, by a pattern of
/// [einops](https://einops.rocks).
///
/// | In a pattern | Meaning |
/// |---|---|
/// | `h` | An axis. A name starts with a letter, and does not end with `_`. |
/// | `(h p)` | One axis with these parts, outermost first. On the left, all but one need a size. |
/// | `1`, `()` | An axis of extent 1 |
/// | `2` | An axis of that length with no name, which [`repeat!`](crate::repeat) adds or [`reduce!`](crate::reduce!) takes away |
/// | `...` | The other axes. On the right it may be in a group. |
/// | `Head: h`, `Seq: (h w)` | On the right, an axis that gets a [name](crate::axis_names) |
///
/// The tensor is borrowed and its elements are copied once. There may be 16 axes on the way.
///
/// A size is static if it is an integer literal or a `usize` constant in braces, and any other
/// expression is a run-time value of any integer type. An axis that stands alone on both sides keeps
/// its dim and its name. A quotient or a product is a `Const` if it and its parts are static and at
/// most 4096, and a `usize` if not. [`DynRank`](crate::DynRank) stays `DynRank`.
///
/// ```
/// use rankwise::prelude::*;
///
/// let x = Tensor::from([[0, 1, 2, 3], [4, 5, 6, 7]]);
/// assert_eq!(rearrange!(x, "h (w p) -> w (h p)", p = 2), Tensor::from([[0, 1, 4, 5], [2, 3, 6, 7]]));
///
/// let images = Tensor::<f32, shape![_, 3, 224, 224]>::zeros([2, 3, 224, 224]);
/// let patches: Tensor<f32, shape![_, 196, 768]> =
///     rearrange!(images, "b c (h p) (w q) -> b (h w) (c p q)", p = 16, q = 16);
/// assert_eq!(patches.extents(), [2, 196, 768]);
///
/// axis_names!(Head);
/// let _: Tensor<f32, shape![_, Head: 12, 196, 64]> =
///     rearrange!(patches, "b s (h d) -> b Head: h s d", h = 12);
/// ```
///
/// # Panics
/// If the rank does not fit the pattern, a size is negative, the sizes do not divide or equal an
/// extent, or the result is too large. The compiler checks the pattern, a static rank, and static
/// sizes against static extents up to 4096.
#[doc(alias("pixel_shuffle", "pixel_unshuffle"))]
#[macro_export]
macro_rules! rearrange {
    ($($arguments:tt)*) => { $crate::__private::or_panic($crate::__private::rearrange!($crate $($arguments)*)) };
}

/// Like [`rearrange!`](crate::rearrange), but returns an error instead of panicking.
///
/// # Errors
/// If the rank does not fit the pattern, a size is negative, the sizes do not divide or equal an
/// extent, or the result is too large.
#[macro_export]
macro_rules! try_rearrange {
    ($($arguments:tt)*) => { $crate::__private::rearrange!($crate $($arguments)*) };
}

/// Like [`rearrange!`](crate::rearrange), but with new axes on the right, along which the elements
/// repeat.
///
/// ```
/// use rankwise::prelude::*;
///
/// let x = Tensor::from([1, 2]);
/// assert_eq!(repeat!(x, "w -> h (w 2)", h = 2), Tensor::from([[1, 1, 2, 2], [1, 1, 2, 2]]));
/// ```
///
/// # Panics
/// If the rank does not fit the pattern, a size is negative, the sizes do not divide or equal an
/// extent, or the result is too large.
#[doc(alias("tile", "repeat_interleave"))]
#[macro_export]
macro_rules! repeat {
    ($($arguments:tt)*) => { $crate::__private::or_panic($crate::__private::repeat!($crate $($arguments)*)) };
}

/// Like [`repeat!`](crate::repeat), but returns an error instead of panicking.
///
/// # Errors
/// If the rank does not fit the pattern, a size is negative, the sizes do not divide or equal an
/// extent, or the result is too large.
#[macro_export]
macro_rules! try_repeat {
    ($($arguments:tt)*) => { $crate::__private::repeat!($crate $($arguments)*) };
}

/// Like [`rearrange!`](crate::rearrange), but takes the `sum`, `mean`, `prod`, `min` or `max` over
/// the axes that the right side leaves out. It makes one pass, and its elements are those of
/// [`TensorRef::sum`](crate::TensorRef::sum) and its like.
///
/// ```
/// use rankwise::prelude::*;
///
/// let x = Tensor::from([[1, 2, 3, 4], [8, 7, 6, 5]]);
/// assert_eq!(reduce!(x, "(h 2) (w 2) -> h w", max), Tensor::from([[8, 6]]));
/// assert_eq!(reduce!(x, "h (w n) -> n", mean, n = 2), Tensor::from([4.5, 4.5]));
/// ```
///
/// # Panics
/// If the rank does not fit the pattern, a size is negative, the sizes do not divide or equal an
/// extent, or the result is too large. Also if `min` or `max` has no element to choose from, or a
/// sum of integers does not fit 64 bits.
#[doc(alias("max_pool2d", "avg_pool2d"))]
#[macro_export]
macro_rules! reduce {
    ($($arguments:tt)*) => { $crate::__private::or_panic($crate::__private::reduce!($crate $($arguments)*)) };
}

/// Like [`reduce!`](crate::reduce!), but returns an error instead of panicking.
///
/// # Errors
/// If the rank does not fit the pattern, a size is negative, the sizes do not divide or equal an
/// extent, or the result is too large. Also if `min` or `max` has no element to choose from, or a
/// sum of integers does not fit 64 bits.
#[macro_export]
macro_rules! try_reduce {
    ($($arguments:tt)*) => { $crate::__private::reduce!($crate $($arguments)*) };
}

/// Any sum of products of one to four tensors or views, by a pattern of
/// [einops](https://einops.rocks). The operands are borrowed.
///
/// The pattern lists the axes of each operand and then those of the result. Elements are multiplied
/// where their axes have the same name, and summed over the axes that the result leaves out. A name
/// that is repeated in one operand takes its diagonal. `...` stands for an operand's other axes, and
/// lines up from the last with the `...` of the others. An extent of 1 does not stretch. There may
/// be 16 axes in all.
///
/// The compiler compares the ranks, the static extents and the names. An axis of the result is
/// static, or has a name, if any operand says so, and `Name: axis` names it. The result is a [`DynRank`](crate::DynRank) if
/// every operand is, or if it has the `...` of one.
///
/// Operands are multiplied in pairs, in the order that takes the fewest multiplications. A pair is
/// never copied whole, so a view of [windows](crate::Split::sliding_windows) makes a fast
/// convolution. With `x.par()` as an operand, the products run on several threads.
/// Integers keep their type, and overflow as the operators do, though the terms of a sum may be added in
/// any order. `f16` and `bf16` are summed as `f32`.
///
/// ```
/// use rankwise::prelude::*;
///
/// let x = Tensor::from([[1, 2], [3, 4]]);
/// assert_eq!(einsum!(x, x, "i j, j k -> i k"), Tensor::from([[7, 10], [15, 22]]));
/// assert_eq!(einsum!(x, "i i ->")[[]], 5);
///
/// axis_names!(Seq, Key);
/// let q = Tensor::<f32, shape![Seq: _, 12, 32]>::zeros([7, 12, 32]);
/// let scores: Tensor<f32, shape![12, Seq: _, Key: _]> =
///     einsum!(q, q, "s h d, t h d -> h s Key: t");
/// assert_eq!(scores.extents(), [12, 7, 7]);
/// ```
///
/// # Panics
/// If a rank does not fit the pattern, an axis has two different extents, or the result is too
/// large to allocate.
#[cfg(feature = "matmul")]
#[doc(alias("tensordot", "outer", "trace", "diagonal"))]
#[macro_export]
macro_rules! einsum {
    ($($arguments:tt)*) => { $crate::__private::or_panic($crate::__private::einsum!($crate $($arguments)*)) };
}

/// Like [`einsum!`](crate::einsum), but returns an error instead of panicking.
///
/// # Errors
/// If a rank does not fit the pattern, an axis has two different extents, or the result is too
/// large to allocate.
#[cfg(feature = "matmul")]
#[macro_export]
macro_rules! try_einsum {
    ($($arguments:tt)*) => { $crate::__private::einsum!($crate $($arguments)*) };
}
