//! Traits over tensors and views of every kind.

use super::raw::Raw;
use super::{Tensor, TensorRef, View, ViewMut};
use crate::layout::{Part, StridedLayout};
use crate::sealed::Sealed;
use crate::{Error, Shape};

/// A tensor or a view, or a reference to one, as an input to read.
#[diagnostic::on_unimplemented(
    message = "expected a tensor or a view, found `{Self}`",
    label = "not a tensor"
)]
pub trait AsView: AsViewSealed {
    /// The type of the elements.
    type Elem;
    /// The shape.
    type Shape: Shape;

    /// Borrows the elements.
    fn as_view(&self) -> View<'_, Self::Elem, Self::Shape>;
}

pub trait AsViewSealed {}

macro_rules! as_view {
    ($($kind:ty),*) => {$(
        impl<T, S: Shape> AsViewSealed for $kind {}
        #[diagnostic::do_not_recommend]
        impl<T, S: Shape> AsView for $kind {
            type Elem = T;
            type Shape = S;

            #[inline(always)]
            fn as_view(&self) -> View<'_, T, S> {
                self.view()
            }
        }
    )*};
}
as_view!(TensorRef<T, S>, Tensor<T, S>, View<'_, T, S>, ViewMut<'_, T, S>);

impl<A: AsView + ?Sized> AsViewSealed for &A {}
#[diagnostic::do_not_recommend]
impl<A: AsView + ?Sized> AsView for &A {
    type Elem = A::Elem;
    type Shape = A::Shape;

    #[inline(always)]
    fn as_view(&self) -> View<'_, A::Elem, A::Shape> {
        (**self).as_view()
    }
}

/// What [`Crop`](crate::Crop), [`Reshape`](crate::Reshape) and [`Split`](crate::Split) are called
/// on, and which kind of view they give.
///
/// | Called on | Gives |
/// |---|---|
/// | a shared reference to a [`Tensor`], a [`TensorRef`] or a [`ViewMut`] | a [`View`] that borrows it |
/// | a [`View<'a>`](View), or a reference to one | a `View<'a>` |
/// | a [`ViewMut<'a>`](ViewMut), which is consumed, or a `&'a mut ViewMut` | a `ViewMut<'a>` |
///
/// A method call on a `Tensor` or a `&mut Tensor` takes a shared reference, and so gives a `View`.
#[diagnostic::on_unimplemented(
    message = "expected a view or a shared reference to a tensor, found `{Self}`",
    label = "pass `&x`, `x.view()` or `x.view_mut()`"
)]
pub trait Viewable: Sized + Sealed {
    /// The type of the elements.
    type Elem;
    /// The shape.
    type Shape: Shape;
    /// A [`View`] or a [`ViewMut`] of shape `O`.
    type View<O: Shape>: Viewable<Elem = Self::Elem, Shape = O>;
    /// A [`View`] of shape `O`, for operations that may visit an element twice.
    type Shared<O: Shape>: Viewable<Elem = Self::Elem, Shape = O> + Copy;

    /// The pointer and the layout. Once `self` is no longer used, they keep the layout invariant
    /// for a borrow of the kind and lifetime of `Self::View`.
    #[doc(hidden)]
    fn raw(&self) -> &Raw<Self::Elem, Self::Shape>;

    /// # Safety
    /// `raw` keeps the layout invariant for a borrow of the kind and lifetime of `Self::View`.
    #[doc(hidden)]
    unsafe fn wrap<O: Shape>(raw: Raw<Self::Elem, O>) -> Self::View<O>;

    /// # Safety
    /// `raw` keeps the layout invariant for a shared borrow of that lifetime.
    #[doc(hidden)]
    unsafe fn wrap_shared<O: Shape>(raw: Raw<Self::Elem, O>) -> Self::Shared<O>;
}

/// The view of some of the elements of `whole`.
#[inline(always)]
pub(super) fn part<V: Viewable, O: Shape>(
    whole: V,
    select: impl for<'whole> FnOnce(&'whole StridedLayout<V::Shape>) -> Result<Part<'whole, O>, Error>,
) -> Result<V::View<O>, Error> {
    let raw = whole.raw().part(select)?;
    // SAFETY: `whole` is consumed, and a part keeps the layout invariant for the same borrow.
    Ok(unsafe { V::wrap(raw) })
}

macro_rules! viewable {
    ($($kind:ty => $view:ident,)*) => {$(
        impl<'a, T, S: Shape> Sealed for $kind {}
        #[diagnostic::do_not_recommend]
        impl<'a, T, S: Shape> Viewable for $kind {
            type Elem = T;
            type Shape = S;
            type View<O: Shape> = $view<'a, T, O>;
            type Shared<O: Shape> = View<'a, T, O>;

            #[inline(always)]
            fn raw(&self) -> &Raw<T, S> {
                &self.raw
            }

            #[inline(always)]
            unsafe fn wrap<O: Shape>(raw: Raw<T, O>) -> $view<'a, T, O> {
                // SAFETY: the caller's promise.
                unsafe { $view::new(raw) }
            }

            #[inline(always)]
            unsafe fn wrap_shared<O: Shape>(raw: Raw<T, O>) -> View<'a, T, O> {
                // SAFETY: the caller's promise.
                unsafe { View::new(raw) }
            }
        }
    )*};
}
// Without the last two impls, a method call on a reference to a `ViewMut` would try to move it.
viewable! {
    &'a Tensor<T, S> => View,
    &'a TensorRef<T, S> => View,
    View<'a, T, S> => View,
    &View<'a, T, S> => View,
    ViewMut<'a, T, S> => ViewMut,
    &'a ViewMut<'_, T, S> => View,
    &'a mut ViewMut<'_, T, S> => ViewMut,
}
