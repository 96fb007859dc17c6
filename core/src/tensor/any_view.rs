//! Traits over tensors and views of every kind.

use super::raw::Raw;
use super::{Tensor, TensorRef, View, ViewMut};
use crate::layout::{Part, StridedLayout};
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
/// The tensors and views of the module `gpu` follow the same table, with their own kinds of view.
#[diagnostic::on_unimplemented(
    message = "expected a view or a shared reference to a tensor, found `{Self}`",
    label = "pass `&x`, `x.view()` or `x.view_mut()`"
)]
pub trait Viewable: Sized + ViewableSealed {
    /// The type of the elements.
    type Elem;
    /// The shape.
    type Shape: Shape;
    /// A [`View`] or a [`ViewMut`] of shape `O`.
    type View<O: Shape>: Viewable<Elem = Self::Elem, Shape = O>;
    /// A [`View`] of shape `O`, for operations that may visit an element twice.
    type Shared<O: Shape>: Viewable<Elem = Self::Elem, Shape = O> + Copy;

    /// The layout. Once `self` is no longer used, it keeps the layout invariant for a borrow of the
    /// kind and lifetime of `Self::View`.
    #[doc(hidden)]
    fn view_layout(&self) -> &StridedLayout<Self::Shape>;

    /// # Safety
    /// `part` comes from `self.view_layout()`. If `Self::View` is mutable, nothing but the result
    /// reaches the elements of `part` while the result lives.
    #[doc(hidden)]
    unsafe fn view_of<O: Shape>(&self, part: Part<'_, O>) -> Self::View<O>;

    /// # Safety
    /// `layout` keeps rule 1 of the layout invariant, and from the same first element it reaches
    /// only elements of `self`. Nothing writes through `self` afterwards.
    #[doc(hidden)]
    unsafe fn shared_as<O: Shape>(&self, layout: StridedLayout<O>) -> Self::Shared<O>;
}

pub trait ViewableSealed {}

/// The view of some of the elements of `whole`. The lifetime `'whole` forces `select` to derive its
/// result from the layout that it is given.
#[inline(always)]
pub(super) fn part<V: Viewable, O: Shape>(
    whole: V,
    select: impl for<'whole> FnOnce(&'whole StridedLayout<V::Shape>) -> Result<Part<'whole, O>, Error>,
) -> Result<V::View<O>, Error> {
    let part = select(whole.view_layout())?;
    // SAFETY: the part comes from the layout of `whole`, which is consumed.
    Ok(unsafe { whole.view_of(part) })
}

/// A second view of all the elements of `whole`, for an iterator that is cut in two.
///
/// # Safety
/// If the views are mutable, no element is reached through both.
#[cfg(feature = "rayon")]
pub(super) unsafe fn alias<V: Viewable<Shape = S, View<S> = V>, S: Shape>(whole: &V) -> V {
    let all = whole.view_layout().cast::<S>("into_par_iter");
    // SAFETY: the part comes from the layout of `whole`, and the caller guarantees that the two
    // views reach different elements.
    unsafe { whole.view_of(all.expect("the shape is the same")) }
}

macro_rules! viewable {
    ($($kind:ty => $view:ident,)*) => {$(
        impl<'a, T, S: Shape> ViewableSealed for $kind {}
        #[diagnostic::do_not_recommend]
        impl<'a, T, S: Shape> Viewable for $kind {
            type Elem = T;
            type Shape = S;
            type View<O: Shape> = $view<'a, T, O>;
            type Shared<O: Shape> = View<'a, T, O>;

            #[inline(always)]
            fn view_layout(&self) -> &StridedLayout<S> {
                &self.raw.layout
            }

            #[inline(always)]
            unsafe fn view_of<O: Shape>(&self, part: Part<'_, O>) -> $view<'a, T, O> {
                let (offset, layout) = part.into_inner();
                // SAFETY: the caller guarantees that the part comes from this layout. So its offset
                // is 0 or that of an element, and it keeps the layout invariant. The caller also
                // guarantees that a mutable result has its elements to itself.
                unsafe { $view::new(Raw { ptr: self.raw.ptr.offset(offset), layout }) }
            }

            #[inline(always)]
            unsafe fn shared_as<O: Shape>(&self, layout: StridedLayout<O>) -> View<'a, T, O> {
                // SAFETY: the caller guarantees that the layout keeps rule 1, that it reaches only
                // elements of `self`, which is rule 2, and that nothing writes those any more.
                unsafe { View::new(Raw { ptr: self.raw.ptr, layout }) }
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
