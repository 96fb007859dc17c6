//! The extent of one axis, known to the compiler or not.

use super::check::agree::AgreesWithItself;
use super::check::family::{Family, Fixed, RunTime};
use crate::sealed::Sealed;
use core::any::TypeId;
use core::fmt::{self, Debug};
use core::hash::Hash;
use core::panic::{RefUnwindSafe, UnwindSafe};

/// What shapes and their parts have in common, so that generic code never has to ask for it.
pub trait Plain:
    Copy + Debug + Eq + Hash + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static
{
}
impl<T> Plain for T where
    T: Copy + Debug + Eq + Hash + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static
{
}

/// An extent that the compiler knows. It takes no room, and `Const::<N>` is also its one value.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Const<const N: usize>;

impl<const N: usize> Debug for Const<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Const<{N}>")
    }
}

/// What run-time checks know of a symbol. Two with the same `term` differ by their offsets.
#[derive(Clone, Copy, Debug)]
pub struct Symbol {
    pub term: TypeId,
    pub offset: i128,
}

/// The extent of an axis: [`Const<N>`] if the compiler knows it, and `usize` or a
/// [symbol](crate::symbols) if not. To follow arithmetic on it, use [`Extent`](crate::Extent).
///
/// ```
/// use rankwise::prelude::*;
///
/// fn rows<D: Dim>(x: View<u8, shape![type D, 3]>) -> usize {
///     x.shape().0.get()
/// }
/// assert_eq!(rows(Tensor::zeros(shape![5, 3]).view()), 5);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an extent",
    label = "expected `usize` or `Const<N>`"
)]
pub trait Dim: Plain + Default + AgreesWithItself + Sealed {
    /// The extent, if the compiler knows it.
    const STATIC: Option<usize>;

    #[doc(hidden)]
    const SYMBOL: Option<Symbol> = None;

    #[doc(hidden)]
    type Family: Family;

    /// The extent.
    fn get(self) -> usize;

    /// A `Const` ignores `extent`: the caller has compared it with `STATIC`.
    #[doc(hidden)]
    fn assume(extent: usize) -> Self;
}

impl Dim for usize {
    const STATIC: Option<usize> = None;
    type Family = RunTime;

    #[inline(always)]
    fn get(self) -> usize {
        self
    }

    #[inline(always)]
    fn assume(extent: usize) -> Self {
        extent
    }
}

impl<const N: usize> Sealed for Const<N> {}
impl<const N: usize> Dim for Const<N> {
    const STATIC: Option<usize> = Some(N);
    type Family = Fixed;

    #[inline(always)]
    fn get(self) -> usize {
        N
    }

    #[inline(always)]
    fn assume(_: usize) -> Self {
        Const
    }
}
