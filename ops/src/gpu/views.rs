//! The methods that make views. They use the layouts of `rankwise-core`, so they follow the CPU's rules.

use super::tensor::{GpuTensor, GpuView, GpuViewMut};
use crate::__private::{UnitAxis, assert_same_count, or_panic};
use crate::{
    AxisOf, BroadcastsTo, Const, Dim, Error, IntoShape, MaybeNamed, MergeAxes, NewAxisOf, Pad,
    PerAxis, Permutation, Shape, Shrink, Size, Slice, Span, SpliceAxis,
};

/// Writes a method that gives a view, and its `try_` twin.
///
/// The part in brackets gives the receiver, the type and lifetime of the result, and the expression
/// that borrows the receiver's storage. `$new` computes the result's place from the receiver's.
macro_rules! view {
    (
        [$this:ident: $receiver:ty => $view:ident<$borrow:lifetime>, $storage:expr]
        like $cpu:literal, unless $mistake:literal
        fn $name:ident / $twin:ident [$($generics:tt)*] ($($argument:ident: $type:ty),*) -> $shape:ty
        $(where [$($bound:tt)*])? $(; asserts $assertion:block)?
        { |$place:ident| $new:expr }
    ) => {
        #[doc = concat!("Like [`", stringify!($name), "`](crate::", $cpu, "::", stringify!($name), ") on the CPU.")]
        ///
        /// # Panics
        #[doc = concat!("If ", $mistake, ".")]
        #[track_caller]
        pub fn $name<$($generics)*>($this: $receiver, $($argument: $type),*) -> $view<$borrow, T, $shape>
        $(where $($bound)*)?
        {
            // Neither twin calls the other, so that a failed assertion shows the user's line.
            $(const $assertion;)?
            let $place = $this.place;
            $view::new($storage, or_panic($new))
        }

        #[doc = concat!("Like [`", stringify!($name), "`](Self::", stringify!($name), "), but returns an error instead of panicking.")]
        ///
        /// # Errors
        #[doc = concat!("If ", $mistake, ".")]
        pub fn $twin<$($generics)*>($this: $receiver, $($argument: $type),*) -> Result<$view<$borrow, T, $shape>, Error>
        $(where $($bound)*)?
        {
            $(const $assertion;)?
            let $place = $this.place;
            Ok($view::new($storage, $new?))
        }
    };
}

macro_rules! slice {
    ($header:tt $cpu:literal $op:literal $name:ident / $twin:ident) => {
        view! {
            $header like $cpu,
            unless "an index, a Rust range or a window does not fit its axis, or a step is 0"
            fn $name / $twin [O: Shape] (slice: Slice<S, O>) -> O
            { |place| place.slice($op, &slice) }
        }
    };
}

/// Defines the views that never repeat an element. Taken from a mutable view, they are mutable too.
macro_rules! crops_and_reshapes {
    ($header:tt) => {
        view! {
            $header like "Crop", unless "the window reaches past an axis"
            fn crop / try_crop [O: Shape] (origin: impl PerAxis<S>, size: Size<S, O>) -> O
            { |place| place.part(|layout| layout.crop(origin.values(), &size)) }
        }
        view! {
            $header like "Crop", unless "the window is larger than an axis"
            fn center_crop / try_center_crop [O: Shape] (size: Size<S, O>) -> O
            { |place| place.part(|layout| layout.center_crop(&size)) }
        }
        view! {
            $header like "Crop",
            unless "a width is negative, or the two of an axis add up to more than its extent"
            fn trim / try_trim [O: Shape] (widths: Pad<S, O, Shrink>) -> O
            { |place| place.part(|layout| layout.trim("trim", &widths)) }
        }
        view! {
            $header like "Split", unless "there is no such axis, or the span does not fit it"
            fn slice_axis / try_slice_axis [A: AxisOf<S>] (axis: A, span: impl Into<Span>) -> A::Resized<usize>
            { |place| place.part(|layout| {
                let op = "slice_axis";
                layout.narrow_axis(op, axis.position(op, layout.rank())?, span.into())
            }) }
        }
        view! {
            $header like "Split", unless "a span does not fit its axis"
            fn slice_with / try_slice_with [R: Into<Span>] (span: impl FnMut(usize, usize) -> R) -> S::Erased
            { |place| place.part(|layout| {
                let mut span = span;
                layout.narrow("slice_with", |axis, extent| Ok(Some(span(axis, extent).into())))
            }) }
        }
        view! {
            $header like "Reshape",
            unless "an order that is known only at run time does not list each axis once"
            fn permute / try_permute [O: Shape] (order: Permutation<S, O>) -> O
            { |place| place.part(|layout| layout.permute("permute", &order)) }
        }
        view! {
            $header like "Reshape", unless "there is no such axis"
            fn flip / try_flip [] (axis: impl AxisOf<S>) -> S
            { |place| place.part(|layout| layout.flip(axis)) }
        }
        view! {
            $header like "Reshape", unless "the result has no such axis"
            fn insert_axis / try_insert_axis [A: NewAxisOf<S>] (axis: A) -> A::Inserted<Const<1>>
            { |place| place.part(|layout| layout.insert_axis(axis)) }
        }
        view! {
            $header like "Reshape", unless "there is no such axis, or its extent is not 1"
            fn remove_axis / try_remove_axis [A: AxisOf<S>] (axis: A) -> A::Removed
            where [A::Picked: UnitAxis]
            { |place| place.part(|layout| layout.remove_axis(axis)) }
        }
        view! {
            $header like "Reshape",
            unless "there is no such axis, or the new extents do not multiply to its own"
            fn split_axis / try_split_axis [A: SpliceAxis<S, Z::Shape>, Z: IntoShape] (axis: A, into: Z) -> A::Spliced;
            asserts { assert_same_count(<A::Picked as MaybeNamed>::Dim::STATIC, Z::Shape::COUNT) }
            { |place| place.part(|layout| layout.split_axis(axis, &into.into_shape("split_axis")?.extents())) }
        }
        view! {
            $header like "Reshape",
            unless "either axis is missing, or they do not follow on in memory and so would need a copy"
            fn merge_axes / try_merge_axes [A: MergeAxes<S, Product, Merged = O>, Product, O: Shape] (first: A) -> O
            { |place| place.part(|layout| layout.merge_axes(first)) }
        }
        view! {
            $header like "Reshape",
            unless "the number of elements differs, or no strides can do it and it would need a copy"
            fn reshape / try_reshape [Z: IntoShape] (shape: Z) -> Z::Shape;
            asserts { assert_same_count(S::COUNT, Z::Shape::COUNT) }
            { |place| place.reshape("reshape", shape) }
        }
        transpose! $header;
    };
}

/// This view cannot fail, so it has no twin.
macro_rules! transpose {
    ($this:ident: $receiver:ty => $view:ident<$borrow:lifetime>, $storage:expr) => {
        /// The axes in reverse order, as NumPy's `.T`.
        pub fn transpose($this: $receiver) -> $view<$borrow, T, S::Reversed> {
            let place = $this.place.part(|layout| layout.transpose("transpose"));
            $view::new(
                $storage,
                place.expect("reversed extents fit the reversed shape"),
            )
        }
    };
}

macro_rules! broadcast {
    ($header:tt) => {
        view! {
            $header like "Reshape",
            unless "an extent is neither 1 nor the new one, or the rank would fall"
            fn broadcast / try_broadcast [Z: IntoShape] (shape: Z) -> Z::Shape
            where [S: BroadcastsTo<Z::Shape>]
            { |place| shape.into_shape("broadcast")
                .and_then(|shape| place.layout.broadcast("broadcast", shape))
                .map(|layout| place.with_layout(layout)) }
        }
    };
}

impl<T, S: Shape> GpuTensor<T, S> {
    slice!([self: &Self => GpuView<'_>, &self.storage] "TensorRef" "slice" slice / try_slice);
    slice!([self: &mut Self => GpuViewMut<'_>, &mut self.storage] "TensorRef" "slice_mut" slice_mut / try_slice_mut);
    crops_and_reshapes!([self: &Self => GpuView<'_>, &self.storage]);
    broadcast!([self: &Self => GpuView<'_>, &self.storage]);
}

impl<'a, T, S: Shape> GpuView<'a, T, S> {
    slice!([self: &Self => GpuView<'a>, self.storage] "TensorRef" "slice" slice / try_slice);
    crops_and_reshapes!([self: &Self => GpuView<'a>, self.storage]);
    broadcast!([self: &Self => GpuView<'a>, self.storage]);
}

impl<'a, T, S: Shape> GpuViewMut<'a, T, S> {
    slice!([self: &Self => GpuView<'_>, self.storage] "TensorRef" "slice" slice / try_slice);
    slice!([self: &mut Self => GpuViewMut<'_>, self.storage] "TensorRef" "slice_mut" slice_mut / try_slice_mut);
    slice!([self: Self => GpuViewMut<'a>, self.storage] "ViewMut" "slice_mut" into_slice_mut / try_into_slice_mut);
    crops_and_reshapes!([self: Self => GpuViewMut<'a>, self.storage]);
    broadcast!([self: Self => GpuView<'a>, self.storage]);
}
