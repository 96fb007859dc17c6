//! The tensor on a device, its two kinds of view, and the methods that describe their shapes.

use super::handle::Gpu;
use super::sealed::Sealed;
use super::storage::Storage;
use crate::__ops::{
    Place, Placed, assert_same_count, check_bytes, or_panic, reported_as, same_len,
};
use crate::{
    AxisName, AxisOf, Dim, DynRank, Error, Extents, IntoShape, MaybeNamed, RenameAxis, SameShape,
    Shape,
};
use core::{fmt, marker::PhantomData};

/// A [`Tensor`](crate::Tensor) whose elements are on a [`Gpu`], in row-major order.
///
/// [`Gpu::upload`], [`Gpu::zeros`] and [`Gpu::from_buffer`] make one. The [module](super) says how
/// a failure of the device is reported.
pub struct GpuTensor<T, S: Shape> {
    pub(super) storage: Storage,
    pub(super) place: Place<S>,
    pub(super) elements: PhantomData<T>,
}

/// A [`View`](crate::View) of a [`GpuTensor`]. It is `Copy`, and the views that are taken from it
/// live for all of `'a`.
pub struct GpuView<'a, T, S: Shape> {
    pub(super) storage: &'a Storage,
    pub(super) place: Place<S>,
    pub(super) elements: PhantomData<T>,
}

/// A [`ViewMut`](crate::ViewMut) of a [`GpuTensor`].
///
/// The methods that crop and reshape consume the view, and return mutable views that live for all
/// of `'a`. To keep using the original view, call them on `view_mut()`.
pub struct GpuViewMut<'a, T, S: Shape> {
    /// This is a shared reference, because both halves of a `split_at` write to the same buffer.
    /// They cannot disturb each other: the device runs their writes one after the other, and a
    /// write to a part of a word leaves the other bytes of that word unchanged.
    pub(super) storage: &'a Storage,
    pub(super) place: Place<S>,
    pub(super) elements: PhantomData<T>,
}

impl<T, S: Shape> Copy for GpuView<'_, T, S> {}
impl<T, S: Shape> Clone for GpuView<'_, T, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, S: Shape> GpuTensor<T, S> {
    /// A tensor of zeros, which is marked if the device has no room for it.
    pub(super) fn allocate(op: &'static str, gpu: &Gpu, shape: S) -> Result<Self, Error> {
        let (place, bytes) = Self::measure(op, shape)?;
        Ok(Self::new(Storage::new(op, gpu, bytes), place))
    }

    /// The row-major layout of a tensor of `shape`, and its size in bytes.
    pub(super) fn measure(op: &'static str, shape: S) -> Result<(Place<S>, usize), Error> {
        let place = Place::whole(op, shape)?;
        if !place.layout.is_empty() {
            check_bytes(op, &shape.extents(), size_of::<T>())?;
        }
        Ok((place, place.layout.len() * size_of::<T>()))
    }

    /// Like [`Tensor::into_reshaped`](crate::Tensor::into_reshaped).
    ///
    /// # Panics
    /// If the number of elements differs. If both shapes are static, the program does not build.
    #[track_caller]
    pub fn into_reshaped<Z: IntoShape>(self, shape: Z) -> GpuTensor<T, Z::Shape> {
        const { assert_same_count(S::COUNT, Z::Shape::COUNT) };
        or_panic(self.reshaped(shape))
    }

    /// Like [`into_reshaped`](Self::into_reshaped), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the number of elements differs.
    pub fn try_into_reshaped<Z: IntoShape>(
        self,
        shape: Z,
    ) -> Result<GpuTensor<T, Z::Shape>, Error> {
        const { assert_same_count(S::COUNT, Z::Shape::COUNT) };
        self.reshaped(shape)
    }

    fn reshaped<Z: IntoShape>(self, shape: Z) -> Result<GpuTensor<T, Z::Shape>, Error> {
        let op = "into_reshaped";
        let place = Place::whole(op, shape.into_shape(op)?)?;
        same_len(op, "elements", place.layout.len(), self.len())?;
        Ok(GpuTensor::new(self.storage, place))
    }
}

/// A [`GpuTensor`] or one of its views, or a reference to one, as an input to read.
#[diagnostic::on_unimplemented(
    message = "expected a tensor or a view on a GPU, found `{Self}`",
    label = "not on a GPU",
    note = "`Gpu::upload` copies a tensor to the device"
)]
pub trait AsGpuView: Sealed {
    /// The type of the elements.
    type Elem;
    /// The shape.
    type Shape: Shape;

    /// Borrows the elements.
    fn as_view(&self) -> GpuView<'_, Self::Elem, Self::Shape>;
}

/// A [`GpuTensor`] or a [`GpuViewMut`], as a target to write.
#[diagnostic::on_unimplemented(
    message = "expected a tensor or a mutable view on a GPU, found `{Self}`",
    label = "a shader cannot write this"
)]
pub trait AsGpuViewMut: AsGpuView {
    /// Borrows the elements to change them.
    fn as_view_mut(&mut self) -> GpuViewMut<'_, Self::Elem, Self::Shape>;
}

macro_rules! references {
    ($($reference:ty),*) => {$(
        impl<A: AsGpuView> Sealed for $reference {}
        #[diagnostic::do_not_recommend]
        impl<A: AsGpuView> AsGpuView for $reference {
            type Elem = A::Elem;
            type Shape = A::Shape;

            fn as_view(&self) -> GpuView<'_, A::Elem, A::Shape> {
                (**self).as_view()
            }
        }
    )*};
}
references!(&A, &mut A);

/// Implements `Placed`, which provides the methods of `Crop`, `Reshape` and `Split`. Each entry
/// pairs a receiver with the type of view that those methods return for it, as on the CPU.
macro_rules! placed {
    ($($kind:ty => $view:ident,)*) => {$(
        #[doc(hidden)]
        impl<'a, T, S: Shape> Placed for $kind {
            type Elem = T;
            type Shape = S;
            type View<O: Shape> = $view<'a, T, O>;
            type Shared<O: Shape> = GpuView<'a, T, O>;

            fn place(&self) -> &Place<S> {
                &self.place
            }

            fn view_at<O: Shape>(&self, place: Place<O>) -> $view<'a, T, O> {
                $view::new(&self.storage, place)
            }

            fn shared_at<O: Shape>(&self, place: Place<O>) -> GpuView<'a, T, O> {
                GpuView::new(&self.storage, place)
            }
        }
    )*};
}
placed! {
    &'a GpuTensor<T, S> => GpuView,
    GpuView<'a, T, S> => GpuView,
    &GpuView<'a, T, S> => GpuView,
    GpuViewMut<'a, T, S> => GpuViewMut,
    &'a GpuViewMut<'_, T, S> => GpuView,
    &'a mut GpuViewMut<'_, T, S> => GpuViewMut,
}

/// Defines the methods that all three types have. `$storage` is the type of the field `storage`, and
/// `$borrow` is the lifetime of the view that `view` returns.
macro_rules! common {
    ($($kind:ident<$($a:lifetime)?> holds $storage:ty, lends for $borrow:lifetime;)*) => {$(
        impl<$($a,)? T, S: Shape> $kind<$($a,)? T, S> {
            pub(super) fn new(storage: $storage, place: Place<S>) -> Self {
                Self { storage, place, elements: PhantomData }
            }

            /// The device that has the elements.
            pub fn gpu(&self) -> &Gpu {
                &self.storage.gpu
            }

            /// The shape, as a value of its type.
            pub fn shape(&self) -> S {
                self.place.layout.shape()
            }

            /// The extent of each axis.
            pub fn extents(&self) -> Extents<S> {
                self.shape().extents()
            }

            /// The extent of one axis.
            ///
            /// # Panics
            /// If there is no such axis. `extents().get(axis)` does not panic.
            #[track_caller]
            pub fn extent(&self, axis: impl AxisOf<S>) -> usize {
                self.extents()[or_panic(axis.position("extent", self.rank()))]
            }

            /// Like [`dim`](crate::TensorRef::dim) on the CPU.
            ///
            /// # Panics
            /// If there is no such axis.
            #[track_caller]
            pub fn dim<A: AxisOf<S>>(&self, axis: A) -> <A::Picked as MaybeNamed>::Dim {
                Dim::assume(self.extent(axis))
            }

            /// The distance in elements between neighbours on each axis.
            pub fn strides(&self) -> &[isize] {
                self.place.layout.strides()
            }

            /// The number of axes.
            pub fn rank(&self) -> usize {
                self.place.layout.rank()
            }

            /// The number of elements.
            pub fn len(&self) -> usize {
                self.place.layout.len()
            }

            /// Whether some extent is 0.
            pub fn is_empty(&self) -> bool {
                self.place.layout.is_empty()
            }

            /// Borrows the elements.
            pub fn view(&self) -> GpuView<$borrow, T, S> {
                GpuView::new(&self.storage, self.place)
            }

            /// Forgets the static extents, and keeps the rank and any names.
            pub fn erase(self) -> $kind<$($a,)? T, S::Erased> {
                $kind::new(self.storage, self.place.forget())
            }

            /// Converts the shape type to `DynRank`, which forgets the static extents, the names
            /// and the rank.
            pub fn into_dyn(self) -> $kind<$($a,)? T, DynRank> {
                $kind::new(self.storage, self.place.forget())
            }

            /// Like [`Tensor::into_shape`](crate::Tensor::into_shape).
            ///
            /// # Panics
            /// If `O` fixes a rank or an extent that `S` leaves open, and the actual one differs.
            #[track_caller]
            pub fn into_shape<O: Shape + SameShape<S>>(self) -> $kind<$($a,)? T, O> {
                or_panic(self.try_into_shape().map_err(reported_as("into_shape")))
            }

            /// Checks the extents against the shape `O`, and takes on that type with its names.
            ///
            /// # Errors
            /// If the rank or a static extent differs.
            pub fn try_into_shape<O: Shape>(self) -> Result<$kind<$($a,)? T, O>, Error> {
                Ok($kind::new(self.storage, self.place.cast("try_into_shape")?))
            }

            /// Like [`Tensor::rename`](crate::Tensor::rename).
            pub fn rename<A: RenameAxis<S, N, Renamed = O>, N: AxisName, O: Shape>(
                self,
                axis: A,
                name: N,
            ) -> $kind<$($a,)? T, O> {
                let _ = (axis, name);
                self.try_into_shape().expect("a new name changes no extent")
            }

            /// Like [`Tensor::rebind`](crate::Tensor::rebind).
            ///
            /// # Panics
            /// If `D` is a constant other than the extent, or a symbol that has another value on
            /// another axis.
            #[track_caller]
            pub fn rebind<D: Dim, A: AxisOf<S>>(self, axis: A) -> $kind<$($a,)? T, A::Resized<D>> {
                or_panic(axis.position("rebind", self.rank()));
                $kind::new(self.storage, or_panic(self.place.cast("rebind")))
            }
        }

        impl<$($a,)? T, S: Shape> Sealed for $kind<$($a,)? T, S> {}
        #[diagnostic::do_not_recommend]
        impl<$($a,)? T, S: Shape> AsGpuView for $kind<$($a,)? T, S> {
            type Elem = T;
            type Shape = S;

            fn as_view(&self) -> GpuView<'_, T, S> {
                self.view()
            }
        }

        /// Shows the extents and any failure. It omits the elements, which would need a download.
        impl<$($a,)? T, S: Shape> fmt::Debug for $kind<$($a,)? T, S> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($kind))
                    .field("extents", &self.extents())
                    .field("failure", &self.storage.buffer().err())
                    .finish_non_exhaustive()
            }
        }
    )*};
}
common! {
    GpuTensor<> holds Storage, lends for '_;
    GpuView<'a> holds &'a Storage, lends for 'a;
    GpuViewMut<'a> holds &'a Storage, lends for '_;
}

macro_rules! mutable {
    ($($kind:ty),*) => {$(
        impl<T, S: Shape> $kind {
            /// Borrows the elements to change them.
            pub fn view_mut(&mut self) -> GpuViewMut<'_, T, S> {
                GpuViewMut::new(&self.storage, self.place)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T, S: Shape> AsGpuViewMut for $kind {
            fn as_view_mut(&mut self) -> GpuViewMut<'_, T, S> {
                self.view_mut()
            }
        }
    )*};
}
mutable!(GpuTensor<T, S>, GpuViewMut<'_, T, S>);

impl<'a, T, S: Shape> GpuViewMut<'a, T, S> {
    /// Converts to a read-only view that lives for all of `'a`.
    pub fn into_view(self) -> GpuView<'a, T, S> {
        GpuView::new(self.storage, self.place)
    }
}
