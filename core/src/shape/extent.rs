//! The bound for extents whose arithmetic the compiler follows.
//!
//! Generic code knows only what the bounds of associated types say. So each operation is an
//! associated type that is defined for every input, and whose bound says that it is an extent too.
//! `check/counts.rs` has the one impl.

use super::dim::Dim;
use super::symbols::{Added, Divided, Minus, Multiplied, Plus};

// Each row is an offset with its neighbours, first upwards and then downwards.
macro_rules! extent {
    ($($k:literal: $up:ident $below:ty, $($above:ident)?; $down:ident $over:ty, $($under:ident)?;)*) => {
        /// A [`Dim`] whose arithmetic the compiler follows: `_`, a constant up to 4096, or a symbol
        /// such as `dyn H - 2`. One function with this bound serves all three.
        ///
        /// ```
        /// use rankwise::prelude::*;
        ///
        /// fn steps<N: Extent>(x: View<f32, shape![type N]>) -> Tensor<f32, shape![type N - 1]> {
        ///     x.slice(t![1..]) - x.slice(t![..-1])
        /// }
        ///
        /// axis_names!(Len);
        /// let x = Tensor::from([1.0, 2.0, 4.0]);
        /// let _: Tensor<f32, shape![2]> = steps(x.view());
        /// let _: Tensor<f32, shape![_]> = steps(x.view().erase());
        /// let _: Tensor<f32, shape![dyn Len - 1]> = steps(x.view().into_shape::<shape![dyn Len]>());
        /// ```
        ///
        /// The methods do the same arithmetic on values, to give the shape of a new tensor:
        ///
        /// ```
        /// use rankwise::prelude::*;
        ///
        /// fn faces<N: Extent>(cells: View<f32, shape![type N]>) -> Tensor<f32, shape![type N + 1]> {
        ///     let (n,) = cells.shape();
        ///     Tensor::zeros((n.plus(Const::<1>),))
        /// }
        /// assert_eq!(faces(Tensor1::zeros([4]).view()).len(), 5);
        /// ```
        ///
        /// In the compiler's messages, `<N as Extent>::Minus2` stands for `N - 2`, and so on.
        #[diagnostic::on_unimplemented(
            message = "the compiler cannot follow arithmetic on the extent `{Self}`",
            label = "expected `_`, a constant up to 4096, a symbol, or a type with the bound `Extent`",
            note = "`into_shape()` makes any constant a symbol, such as `dyn N` for a name from `axis_names!`; a type parameter is written `type N`"
        )]
        pub trait Extent: Dim {
            /// The extent `Self + R`.
            ///
            /// # Panics
            /// If the sum does not fit a `usize`.
            #[inline]
            #[track_caller]
            fn plus<R: Extent>(self, right: R) -> R::AddedTo<Self> {
                worked_out(self, "+", right, usize::checked_add)
            }

            /// The extent `Self - R`, for a constant up to 64.
            ///
            /// # Panics
            /// If the difference is negative.
            #[inline]
            #[track_caller]
            fn minus<R: Offset>(self, right: R) -> R::TakenFrom<Self> {
                worked_out(self, "-", right, usize::checked_sub)
            }

            /// The extent `Self * R`.
            ///
            /// # Panics
            /// If the product does not fit a `usize`.
            #[inline]
            #[track_caller]
            fn times<R: Extent>(self, right: R) -> R::Multiplying<Self> {
                worked_out(self, "*", right, usize::checked_mul)
            }

            /// The extent `Self / R`, rounded down.
            ///
            /// # Panics
            /// If `right` is 0.
            #[inline]
            #[track_caller]
            fn divided_by<R: Extent>(self, right: R) -> R::Dividing<Self> {
                worked_out(self, "/", right, usize::checked_div)
            }

            // Arithmetic uses only `Plus1` and `Minus1`. Their bounds say that each undoes the other,
            // so the compiler cancels them even on a generic extent. The further names keep the
            // compiler's own messages short.
            $(
                #[doc(hidden)]
                type $up: Extent<Minus1 = $below $(, Plus1 = Self::$above)?> + MadeFrom<Plus<Self, $k>>;
                #[doc(hidden)]
                type $down: Extent<Plus1 = $over $(, Minus1 = Self::$under)?> + MadeFrom<Minus<Self, $k>>;
            )*

            // An operation starts at its right side, so that a constant or a `usize` there has its
            // effect on a generic left side too.
            #[doc(hidden)]
            type AddedTo<L: Extent>: Extent + MadeFrom<Added<L, Self>>;
            #[doc(hidden)]
            type Multiplying<L: Extent>: Extent + MadeFrom<Multiplied<L, Self>>;
            #[doc(hidden)]
            type Dividing<L: Extent>: Extent + MadeFrom<Divided<L, Self>>;

            // A right side that is not generic passes the operation on to the left side.
            #[doc(hidden)]
            type Plus<R: Extent>: Extent + MadeFrom<Added<Self, R>>;
            #[doc(hidden)]
            type Times<R: Extent>: Extent + MadeFrom<Multiplied<Self, R>>;
            #[doc(hidden)]
            type DividedBy<R: Extent>: Extent + MadeFrom<Divided<Self, R>>;

            /// `R` after it has read this extent's digits.
            #[doc(hidden)]
            type ReadBy<R: Reader>: Reader;
        }
    };
}
extent! {
    1: Plus1 Self, Plus2; Minus1 Self, Minus2;
    2: Plus2 Self::Plus1, Plus3; Minus2 Self::Minus1, Minus3;
    3: Plus3 Self::Plus2, Plus4; Minus3 Self::Minus2, Minus4;
    4: Plus4 Self::Plus3, Plus5; Minus4 Self::Minus3, Minus5;
    5: Plus5 Self::Plus4, Plus6; Minus5 Self::Minus4, Minus6;
    6: Plus6 Self::Plus5, Plus7; Minus6 Self::Minus5, Minus7;
    7: Plus7 Self::Plus6, Plus8; Minus7 Self::Minus6, Minus8;
    8: Plus8 Self::Plus7, ; Minus8 Self::Minus7, ;
}

#[inline]
#[track_caller]
fn worked_out<D: Dim>(
    left: impl Dim,
    sign: &str,
    right: impl Dim,
    operation: fn(usize, usize) -> Option<usize>,
) -> D {
    let (left, right) = (left.get(), right.get());
    match operation(left, right) {
        Some(extent) => D::assume(extent),
        None => panic!("{left} {sign} {right} is not an extent"),
    }
}

/// A constant that can be subtracted from any extent.
#[diagnostic::on_unimplemented(
    message = "only a constant up to 64 can be subtracted from an extent, and this is `{Self}`",
    label = "the compiler cannot follow this difference",
    note = "write `_` for an extent that the compiler cannot follow"
)]
pub trait Offset: Dim {
    /// `L - Self`.
    type TakenFrom<L: Extent>: Extent;
}

/// Says which operation gave an extent. It holds for any two types, and so proves nothing. But the
/// compiler prefers a declared bound to this impl, which lets `check/spelling.rs` recover the
/// operation behind a generic extent such as `H::Minus2`.
pub trait MadeFrom<Operation> {}
impl<Any, Operation> MadeFrom<Operation> for Any {}

/// An extent that is worked out only when it is asked for.
pub trait Lazy {
    /// The extent.
    type Dim: Extent;
}

/// Takes the binary digits of a constant, the highest first, and then gives an extent.
pub trait Reader: Lazy {
    /// The reader after a 0.
    type Zero: Reader;
    /// The reader after a 1.
    type One: Reader;
    /// The reader after an extent that is no constant.
    type Unknown: Reader;
}
