//! Joins tensors along an old axis or a new one.

use crate::error::{or_panic, reported_as};
use crate::shape::check::agree::{Each, Exact};
use crate::shape::check::combine::Combine;
use crate::shape::check::counts::{Add, Multiply};
use crate::shape::same_extents;
use crate::tensor::moves::join::concatenate;
use crate::{
    AsView, AxisOf, Const, Dim, DynRank, Element, Error, MaybeNamed, NewAxisOf, Reshape, SameShape,
    Shape, Tensor, View,
};
use alloc::vec::Vec;

/// Joins tensors or views end to end along an axis. On the other axes they must agree.
///
/// The extents of a tuple or an array add up to a `Const`, if they are static and the sum is at
/// most 4096. Symbols and generic [`Extent`](crate::Extent)s add up to their sum, such as `P + S`.
/// For any other generic extent, or a larger constant, pick the axis with a plain number.
///
/// ```
/// use rankwise::prelude::*;
///
/// let (a, b) = (Tensor::from([[1], [2]]), Tensor::from([[3, 4], [5, 6]]));
/// let both: Tensor<i32, shape![2, 3]> = concat(Axis::<1>, (&a, &b));
/// assert_eq!(both, Tensor::from([[1, 3, 4], [2, 5, 6]]));
/// ```
///
/// # Panics
/// If there are no parts, there is no such axis, the parts differ in rank or in the extent of
/// another axis, or the result is too large to allocate.
#[doc(alias("concatenate", "cat", "hstack", "vstack", "append"))]
#[track_caller]
pub fn concat<A: AxisOf<P::Shape>, P: ConcatParts<A, Total, Sums>, Total: Dim, Sums>(
    axis: A,
    parts: P,
) -> Tensor<P::Elem, A::Resized<Total>> {
    or_panic(try_concat(axis, parts))
}

/// Like [`concat()`], but returns an error instead of panicking.
///
/// # Errors
/// If there are no parts, there is no such axis, the parts differ in rank or in the extent of
/// another axis, or the result is too large to allocate.
#[allow(
    clippy::type_complexity,
    reason = "an alias would hide the result from the docs"
)]
pub fn try_concat<A: AxisOf<P::Shape>, P: ConcatParts<A, Total, Sums>, Total: Dim, Sums>(
    axis: A,
    parts: P,
) -> Result<Tensor<P::Elem, A::Resized<Total>>, Error> {
    let op = "concat";
    let axis = axis.position(op, first(op, &parts)?.rank())?;
    concatenate(op, axis, parts.count(), |number| Ok(parts.part(number)))
}

/// Joins tensors or views of one shape along a new axis, at this position of the result.
///
/// ```
/// use rankwise::prelude::*;
///
/// let (x, y) = (Tensor::from([1, 2, 3]), Tensor::from([4, 5, 6]));
/// let points: Tensor<i32, shape![3, 2]> = stack(Axis::<-1>, [&x, &y]);
/// assert_eq!(points, Tensor::from([[1, 4], [2, 5], [3, 6]]));
/// ```
///
/// # Panics
/// If there are no parts, the result has no such axis, the parts differ in rank or in an extent, or
/// the result is too large to allocate.
#[doc(alias("dstack", "column_stack"))]
#[track_caller]
pub fn stack<A: NewAxisOf<P::Shape>, P: StackParts>(
    axis: A,
    parts: P,
) -> Tensor<P::Elem, A::Inserted<P::Count>> {
    or_panic(try_stack(axis, parts))
}

/// Like [`stack`], but returns an error instead of panicking.
///
/// # Errors
/// If there are no parts, the result has no such axis, the parts differ in rank or in an extent, or
/// the result is too large to allocate.
#[allow(
    clippy::type_complexity,
    reason = "an alias would hide the result from the docs"
)]
pub fn try_stack<A: NewAxisOf<P::Shape>, P: StackParts>(
    axis: A,
    parts: P,
) -> Result<Tensor<P::Elem, A::Inserted<P::Count>>, Error> {
    let op = "stack";
    let extents = first(op, &parts)?.extents();
    let axis = axis.new_position(op, extents.len() + 1)?;
    concatenate(op, axis, parts.count(), |number| {
        let part = parts.part(number);
        same_extents(op, &extents, &part.extents())?;
        part.try_insert_axis(axis).map_err(reported_as(op))
    })
}

fn first<'a, P: Parts>(
    op: &'static str,
    parts: &'a P,
) -> Result<View<'a, P::Elem, DynRank>, Error> {
    match parts.count() {
        0 => Err(Error::InvalidArgument {
            op,
            reason: "there are 0 parts, and there must be at least 1".into(),
        }),
        _ => Ok(parts.part(0)),
    }
}

/// The part of `Parts` that is implemented for each kind of list. It puts no bound on the elements.
#[diagnostic::on_unimplemented(
    message = "expected a tuple, an array or a borrowed slice of tensors with one element type, found `{Self}`",
    label = "expected something like `(&a, &b)`"
)]
pub trait PartList {
    type Elem;
    type Shape: Shape;
    type Count: Dim;
    type Others;

    fn count(&self) -> usize;
    fn part(&self, number: usize) -> View<'_, Self::Elem, DynRank>;
}

mod sealed {
    pub trait Sealed {}
    impl<P: super::PartList> Sealed for P {}
}

/// Tensors or views to join: a tuple of two to six, an array, or a borrowed slice or `Vec`.
#[diagnostic::on_unimplemented(
    message = "expected a tuple, an array or a borrowed slice of tensors with one element type, found `{Self}`",
    label = "expected something like `(&a, &b)`"
)]
pub trait Parts: sealed::Sealed {
    /// The type of the elements.
    type Elem: Element;
    /// The shape of the first.
    type Shape: Shape;
    /// Sums many there are.
    type Count: Dim;

    /// The shapes after the first as a tuple, or `Copies` if they are all the same.
    #[doc(hidden)]
    type Others;

    #[doc(hidden)]
    fn count(&self) -> usize;
    #[doc(hidden)]
    fn part(&self, number: usize) -> View<'_, Self::Elem, DynRank>;
}

// The bound on the elements is here, and not on each impl of `PartList`, so that rustc reports a
// wrong element type with the message of `Element`.
impl<P: PartList<Elem: Element>> Parts for P {
    type Elem = P::Elem;
    type Shape = P::Shape;
    type Count = P::Count;
    type Others = P::Others;

    fn count(&self) -> usize {
        PartList::count(self)
    }

    fn part(&self, number: usize) -> View<'_, P::Elem, DynRank> {
        PartList::part(self, number)
    }
}

/// [`Parts`] that may agree on every axis but `A`, on which their extents add up to `Total`. The
/// compiler infers that, and the running `Sums` that lead to it.
pub trait ConcatParts<A, Total, Sums>: Parts {}

/// [`Parts`] that may all have the same shape.
pub trait StackParts: Parts {}

// These are blanket impls because rustc would otherwise list the impl for each kind of list in its
// errors.
impl<A: AxisOf<P::Shape>, P: Parts, Sum: Dim, Sums> ConcatParts<A, Sum, Sums> for P where
    P::Others: AddExtents<A, A::Resized<usize>, ExtentOn<A, P::Shape>, Sums, Sum = Sum>
{
}
impl<P: Parts> StackParts for P where P::Others: Each<Exact, P::Shape> {}

/// Stands for the shapes of `Count` parts that all have the same type, as in an array or a slice.
#[derive(Debug)]
pub struct Copies<Count>(Count);
impl<Count, S> Each<Exact, S> for Copies<Count> {}
impl<A, Others, First, Count, Sum: Dim> AddExtents<A, Others, First, Sum> for Copies<Count>
where
    Count: Combine<Multiply, First, Sum>,
{
    type Sum = Sum;
}

type ExtentOn<A, S> = <<A as AxisOf<S>>::Picked as MaybeNamed>::Dim;

macro_rules! lists {
    ($([$($generics:tt)*] $list:ty => $count:ty,)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<V: AsView, $($generics)*> PartList for $list {
            type Elem = V::Elem;
            type Shape = V::Shape;
            type Count = $count;
            type Others = Copies<$count>;

            fn count(&self) -> usize {
                self.len()
            }

            fn part(&self, number: usize) -> View<'_, V::Elem, DynRank> {
                self[number].as_view().into_dyn()
            }
        }
    )*};
}
lists! {
    [const N: usize] [V; N] => Const<N>,
    [const N: usize] &[V; N] => Const<N>,
    [] &[V] => usize,
    [] &Vec<V> => usize,
}

/// Implemented for a tuple of shapes. It adds their extents on the axis `A` to `Sum`, and requires
/// each shape to agree with `Others` on the remaining axes.
pub trait AddExtents<A, Others, Sum, Sums> {
    type Sum: Dim;
}

/// Adds up a list of dims, `(A, (B, ()))`, onto `Sum`.
pub trait SumOfDims<Sum, Sums> {
    type Sum: Dim;
}
impl<Sum: Dim> SumOfDims<Sum, ()> for () {
    type Sum = Sum;
}
impl<Sum, First, Rest, Next, Later> SumOfDims<Sum, (Next, Later)> for (First, Rest)
where
    Sum: Combine<Add, First, Next>,
    Rest: SumOfDims<Next, Later>,
{
    type Sum = Rest::Sum;
}

macro_rules! extents_on {
    ($axis:ident;) => { () };
    ($axis:ident; $shape:ident $($rest:ident)*) => { (ExtentOn<$axis, $shape>, extents_on!($axis; $($rest)*)) };
}

macro_rules! tuple {
    ($count:literal: $($number:tt $part:ident)*) => {
        impl<A, Others, First, Sums, Sum: Dim, $($part: Shape),*> AddExtents<A, Others, First, Sums> for ($($part,)*)
        where
            $(A: AxisOf<$part>, Others: SameShape<<A as AxisOf<$part>>::Resized<usize>>,)*
            extents_on!(A; $($part)*): SumOfDims<First, Sums, Sum = Sum>,
        {
            type Sum = Sum;
        }

        #[diagnostic::do_not_recommend]
        impl<V: AsView, $($part: AsView<Elem = V::Elem>),*> PartList for (V, $($part),*) {
            type Elem = V::Elem;
            type Shape = V::Shape;
            type Count = Const<$count>;
            type Others = ($($part::Shape,)*);

            fn count(&self) -> usize {
                $count
            }

            fn part(&self, number: usize) -> View<'_, V::Elem, DynRank> {
                match number {
                    $($number => self.$number.as_view().into_dyn(),)*
                    _ => self.0.as_view().into_dyn(),
                }
            }
        }
    };
}
tuple!(2: 1 B);
tuple!(3: 1 B 2 C);
tuple!(4: 1 B 2 C 3 D);
tuple!(5: 1 B 2 C 3 D 4 E);
tuple!(6: 1 B 2 C 3 D 4 E 5 F);
