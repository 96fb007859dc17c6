//! Axes with names.

use super::check::agree::{Label, NameAgrees, Unlabelled};
use super::check::position::Selector;
use super::{Dim, Plain};
use crate::sealed::Sealed;
use core::{fmt, marker::PhantomData};

/// A name for an axis. Declare names with [`axis_names!`](crate::axis_names).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the name of an axis",
    note = "declare it with `axis_names!`"
)]
pub trait AxisName: Plain + Default + Selector<Kind = Label<Self>> {
    /// A hash of the name as a type. The compiler can tell that two numbers differ, which it
    /// cannot tell of two types, and finding an axis by its name needs that.
    #[doc(hidden)]
    type Id;

    #[doc(hidden)]
    const TEXT: &'static str;
}

/// An axis with the name `N` and the extent `D`: what `N: extent` spells in
/// [`shape!`](crate::shape).
///
/// ```
/// use rankwise::prelude::*;
///
/// axis_names!(Batch);
/// let x: Tensor<u8, shape![Batch: _, 3]> = Tensor::zeros((Named::new(Batch, 8), Const::<3>));
/// assert_eq!(x.shape().0.get(), 8);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Named<N, D>(D, PhantomData<N>);

impl<N: AxisName, D: Dim> Named<N, D> {
    /// The axis, as a part of a shape value.
    pub fn new(_name: N, extent: D) -> Self {
        Self(extent, PhantomData)
    }

    /// The extent.
    pub fn get(self) -> usize {
        self.0.get()
    }
}

impl<N: AxisName, D: Dim> fmt::Debug for Named<N, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {:?}", N::default(), self.0)
    }
}

/// One entry of a shape: a [`Dim`], or a [`Named`] one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an axis of a shape",
    label = "expected `usize`, `Const<N>` or `Named<Name, Extent>`"
)]
pub trait MaybeNamed: Plain + Default + Sealed {
    /// The extent without the name.
    type Dim: Dim;

    /// The same name, if any, on the extent `E`.
    type With<E: Dim>: MaybeNamed<Dim = E, Label = Self::Label, With<usize> = Self::With<usize>>;

    #[doc(hidden)]
    type Label: NameAgrees<Self::Label, Open = ()> + NameAgrees<Unlabelled, Open = ()>;

    #[doc(hidden)]
    const NAME: Option<&'static str> = None;

    #[doc(hidden)]
    fn dim(self) -> Self::Dim;

    #[doc(hidden)]
    fn from_dim(dim: Self::Dim) -> Self;
}

// This is a blanket impl and not a supertrait of `Dim`, so that the compiler knows that `With<E>` is
// `E` for a generic dim too.
#[diagnostic::do_not_recommend]
impl<D: Dim> MaybeNamed for D {
    type Dim = D;
    type With<E: Dim> = E;
    type Label = Unlabelled;

    #[inline(always)]
    fn dim(self) -> D {
        self
    }

    #[inline(always)]
    fn from_dim(dim: D) -> D {
        dim
    }
}

impl<N, D> Sealed for Named<N, D> {}
impl<N: AxisName, D: Dim> MaybeNamed for Named<N, D> {
    type Dim = D;
    type With<E: Dim> = Named<N, E>;
    type Label = Label<N>;
    const NAME: Option<&'static str> = Some(N::TEXT);

    #[inline(always)]
    fn dim(self) -> D {
        self.0
    }

    #[inline(always)]
    fn from_dim(dim: D) -> Self {
        Self(dim, PhantomData)
    }
}
