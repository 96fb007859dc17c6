//! Copies, pads and fills, into a new tensor or an existing one.

use super::kernel::{self, Conversion, Reading};
use super::tensor::{AsGpuView, AsGpuViewMut, GpuTensor, GpuView, GpuViewMut};
use crate::__ops::{
    Place, check_window, or_panic, pad_from_fn, resolve_pad, resolve_size, same_extents,
};
use crate::{
    BroadcastsTo, Element, Error, GrowOrShrink, Pad, PadMode, PerAxis, SameRank, SameShape, Shape,
    Size,
};

/// The steps that all pads share. The result has elements of type `U`, which is `T` unless there
/// is a conversion.
impl<'a, T: Element, S: Shape> GpuView<'a, T, S> {
    /// Describes this view as the source of a write, with no padding or conversion.
    pub(super) fn reading(&self) -> Reading<'a> {
        Reading::of(self.storage, self.place.forget())
    }

    /// Describes a window of this view as the source of a write. The window has `extents`, starts
    /// at `origin`, and may reach past the border.
    fn window<U: Element>(
        &self,
        op: &'static str,
        (origin, extents): (&[isize], &[usize]),
        mode: PadMode<U>,
        conversion: Option<Conversion<'a>>,
    ) -> Result<Reading<'a>, Error> {
        let padding = check_window(op, &self.extents(), origin, extents, &mode)?;
        Ok(self.reading().padded(origin, padding).converted(conversion))
    }

    pub(super) fn padded<U: Element, O: Shape>(
        &self,
        op: &'static str,
        widths: &Pad<S, O>,
        mode: PadMode<U>,
        conversion: Option<Conversion>,
    ) -> Result<GpuTensor<U, O>, Error> {
        let (shape, origin) = resolve_pad(widths, op, self.shape())?;
        let window = (&origin[..self.rank()], &*shape.extents());
        self.build(op, shape, self.window(op, window, mode, conversion)?)
    }

    pub(super) fn padded_into<U: Element, O: Shape>(
        &self,
        op: &'static str,
        mut target: GpuViewMut<U, impl Shape>,
        widths: &Pad<S, O>,
        mode: PadMode<U>,
        conversion: Option<Conversion>,
    ) -> Result<(), Error> {
        let (shape, origin) = resolve_pad(widths, op, self.shape())?;
        same_extents(op, &shape.extents(), &target.extents())?;
        let window = (&origin[..self.rank()], &*shape.extents());
        target.write(op, self.window(op, window, mode, conversion)?)
    }

    /// Allocates a tensor of `shape` on the same device, and fills it from `reading`.
    pub(super) fn build<U: Element, O: Shape>(
        &self,
        op: &'static str,
        shape: O,
        reading: Reading,
    ) -> Result<GpuTensor<U, O>, Error> {
        let mut new = GpuTensor::allocate(op, self.gpu(), shape)?;
        new.view_mut().write(op, reading)?;
        Ok(new)
    }
}

impl<T: Element, S: Shape> GpuViewMut<'_, T, S> {
    /// Queues a write of each element. It fails only if the source is on another device.
    pub(super) fn write(&mut self, op: &'static str, reading: Reading) -> Result<(), Error> {
        kernel::write(
            op,
            self.storage,
            self.place.forget(),
            size_of::<T>(),
            reading,
        )
    }
}

macro_rules! reads {
    ($($kind:ty),*) => {$(
        impl<T, S: Shape> $kind {
            /// Copies the elements into a new tensor on the same device.
            ///
            /// # Panics
            /// If the copy would have more than `isize::MAX` bytes.
            #[track_caller]
            pub fn to_tensor(&self) -> GpuTensor<T, S>
            where
                T: Element,
            {
                or_panic(self.try_to_tensor())
            }

            /// Like [`to_tensor`](Self::to_tensor), but returns an error instead of panicking.
            ///
            /// # Errors
            /// If the copy would have more than `isize::MAX` bytes.
            pub fn try_to_tensor(&self) -> Result<GpuTensor<T, S>, Error>
            where
                T: Element,
            {
                self.view().build("to_tensor", self.shape(), self.view().reading())
            }

            /// Like [`pad`](crate::TensorRef::pad) on the CPU.
            ///
            /// # Panics
            /// If a width is negative or overflows, or a mode other than `Constant` has to extend
            /// an empty axis.
            #[track_caller]
            pub fn pad<O: Shape>(&self, widths: Pad<S, O>, mode: PadMode<T>) -> GpuTensor<T, O>
            where
                T: Element,
            {
                or_panic(self.try_pad(widths, mode))
            }

            /// Like [`pad`](Self::pad), but returns an error instead of panicking.
            ///
            /// # Errors
            /// If a width is negative or overflows, or a mode other than `Constant` has to extend
            /// an empty axis.
            pub fn try_pad<O: Shape>(
                &self,
                widths: Pad<S, O>,
                mode: PadMode<T>,
            ) -> Result<GpuTensor<T, O>, Error>
            where
                T: Element,
            {
                self.view().padded("pad", &widths, mode, None)
            }

            /// Like [`pad`](Self::pad), but into an existing tensor or view.
            ///
            /// # Panics
            /// If a width is negative or overflows, a mode other than `Constant` has to extend an
            /// empty axis, or `target` is on another device or does not have the padded extents.
            #[track_caller]
            pub fn pad_into<O: Shape + SameShape<D>, D: Shape>(
                &self,
                target: &mut impl AsGpuViewMut<Elem = T, Shape = D>,
                widths: Pad<S, O>,
                mode: PadMode<T>,
            ) where
                T: Element,
            {
                or_panic(self.try_pad_into(target, widths, mode));
            }

            /// Like [`pad_into`](Self::pad_into), but returns an error instead of panicking.
            ///
            /// # Errors
            /// If a width is negative or overflows, a mode other than `Constant` has to extend an
            /// empty axis, or `target` is on another device or does not have the padded extents.
            pub fn try_pad_into<O: Shape + SameShape<D>, D: Shape>(
                &self,
                target: &mut impl AsGpuViewMut<Elem = T, Shape = D>,
                widths: Pad<S, O>,
                mode: PadMode<T>,
            ) -> Result<(), Error>
            where
                T: Element,
            {
                self.view().padded_into("pad_into", target.as_view_mut(), &widths, mode, None)
            }

            /// Like [`pad_with`](crate::TensorRef::pad_with) on the CPU.
            ///
            /// # Panics
            /// If a width overflows, or a mode other than `Constant` has to extend an empty axis.
            #[track_caller]
            pub fn pad_with(
                &self,
                widths: impl FnMut(usize, usize) -> (usize, usize),
                mode: PadMode<T>,
            ) -> GpuTensor<T, S::Erased>
            where
                T: Element,
            {
                or_panic(self.try_pad_with(widths, mode))
            }

            /// Like [`pad_with`](Self::pad_with), but returns an error instead of panicking.
            ///
            /// # Errors
            /// If a width overflows, or a mode other than `Constant` has to extend an empty axis.
            pub fn try_pad_with(
                &self,
                widths: impl FnMut(usize, usize) -> (usize, usize),
                mode: PadMode<T>,
            ) -> Result<GpuTensor<T, S::Erased>, Error>
            where
                T: Element,
            {
                self.view().padded("pad_with", &pad_from_fn(self.shape(), widths), mode, None)
            }

            /// Like [`crop_padded`](crate::TensorRef::crop_padded) on the CPU.
            ///
            /// # Panics
            /// If the window overflows, or a mode other than `Constant` has to extend an empty axis.
            #[track_caller]
            pub fn crop_padded<O: Shape>(
                &self,
                origin: impl PerAxis<S, isize>,
                size: Size<S, O, GrowOrShrink>,
                mode: PadMode<T>,
            ) -> GpuTensor<T, O>
            where
                T: Element,
            {
                or_panic(self.try_crop_padded(origin, size, mode))
            }

            /// Like [`crop_padded`](Self::crop_padded), but returns an error instead of panicking.
            ///
            /// # Errors
            /// If the window overflows, or a mode other than `Constant` has to extend an empty axis.
            pub fn try_crop_padded<O: Shape>(
                &self,
                origin: impl PerAxis<S, isize>,
                size: Size<S, O, GrowOrShrink>,
                mode: PadMode<T>,
            ) -> Result<GpuTensor<T, O>, Error>
            where
                T: Element,
            {
                let (op, source) = ("crop_padded", self.view());
                let shape = resolve_size(op, &size, self.shape())?;
                let window = (origin.values(), &*shape.extents());
                source.build(op, shape, source.window(op, window, mode, None)?)
            }

            /// Like [`crop_padded`](Self::crop_padded), but into an existing tensor or view. The
            /// window has the extents of `target`.
            ///
            /// # Panics
            /// If the window overflows, a mode other than `Constant` has to extend an empty axis,
            /// or `target` is on another device or has another rank.
            #[track_caller]
            pub fn crop_padded_into<D: Shape>(
                &self,
                target: &mut impl AsGpuViewMut<Elem = T, Shape = D>,
                origin: impl PerAxis<S, isize>,
                mode: PadMode<T>,
            ) where
                T: Element,
                S: SameRank<D>,
            {
                or_panic(self.try_crop_padded_into(target, origin, mode));
            }

            /// Like [`crop_padded_into`](Self::crop_padded_into), but returns an error instead of
            /// panicking.
            ///
            /// # Errors
            /// If the window overflows, a mode other than `Constant` has to extend an empty axis,
            /// or `target` is on another device or has another rank.
            pub fn try_crop_padded_into<D: Shape>(
                &self,
                target: &mut impl AsGpuViewMut<Elem = T, Shape = D>,
                origin: impl PerAxis<S, isize>,
                mode: PadMode<T>,
            ) -> Result<(), Error>
            where
                T: Element,
                S: SameRank<D>,
            {
                let (op, mut target) = ("crop_padded_into", target.as_view_mut());
                let window = (origin.values(), &*target.extents());
                target.write(op, self.view().window(op, window, mode, None)?)
            }
        }
    )*};
}
reads!(GpuTensor<T, S>, GpuView<'_, T, S>, GpuViewMut<'_, T, S>);

macro_rules! writes {
    ($($kind:ty),*) => {$(
        impl<T, S: Shape> $kind {
            /// Overwrites the elements with those of `source`, which is broadcast to this shape.
            /// `source` is a tensor or a view, or a reference to one.
            ///
            /// # Panics
            /// If `source` does not broadcast, or is on another device.
            #[track_caller]
            pub fn assign<F: Shape + BroadcastsTo<S>>(
                &mut self,
                source: impl AsGpuView<Elem = T, Shape = F>,
            ) where
                T: Element,
            {
                or_panic(self.try_assign(source));
            }

            /// Like [`assign`](Self::assign), but returns an error instead of panicking.
            ///
            /// # Errors
            /// If `source` does not broadcast, or is on another device.
            pub fn try_assign<F: Shape + BroadcastsTo<S>>(
                &mut self,
                source: impl AsGpuView<Elem = T, Shape = F>,
            ) -> Result<(), Error>
            where
                T: Element,
            {
                let (op, GpuView { storage, place, .. }) = ("assign", source.as_view());
                let layout = place.layout.stretch(op, self.shape())?;
                let stretched = Place { first: place.first, layout };
                self.view_mut().write(op, Reading::of(storage, stretched.forget()))
            }

            /// Overwrites each element with `value`.
            pub fn fill(&mut self, value: T)
            where
                T: Element,
            {
                let reading = Reading::constant(bytemuck::bytes_of(&value));
                self.view_mut().write("fill", reading).expect("a constant is on no other device");
            }
        }
    )*};
}
writes!(GpuTensor<T, S>, GpuViewMut<'_, T, S>);
