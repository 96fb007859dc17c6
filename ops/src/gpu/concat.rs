//! Joins tensors on a device end to end.

use super::tensor::{AsGpuView, GpuTensor, GpuView};
use crate::__ops::{or_panic, shape_of};
use crate::{AxisOf, ConcatParts, Dim, DynRank, Element, Error, Parts, Reshape, Span, Split, View};
use alloc::vec::Vec;

/// Like [`concat`](crate::concat()) on the CPU.
///
/// ```
/// use rankwise::{gpu, prelude::*};
///
/// let x = gpu::Gpu::new()?.upload(&Tensor::from([1, 2, 3]))?;
/// let both: Tensor<i32, shape![5]> = gpu::concat(Axis::<0>, (&x, x.slice(t![..2]))).download()?;
/// assert_eq!(both.to_vec(), [1, 2, 3, 1, 2]);
/// # Ok::<(), gpu::GpuError>(())
/// ```
///
/// # Panics
/// If there are no parts, they are on two devices, there is no such axis, or another extent differs.
#[track_caller]
pub fn concat<A, P, Total: Dim, Sums>(axis: A, parts: P) -> Joined<A, P, Total>
where
    A: AxisOf<<P::Shapes as Parts>::Shape>,
    P: GpuParts<Elem: Element, Shapes: ConcatParts<A, Total, Sums>>,
{
    or_panic(try_concat(axis, parts))
}

/// Like [`concat()`], but returns an error instead of panicking.
///
/// # Errors
/// If there are no parts, they are on two devices, there is no such axis, or another extent differs.
pub fn try_concat<A, P, Total: Dim, Sums>(axis: A, parts: P) -> Result<Joined<A, P, Total>, Error>
where
    A: AxisOf<<P::Shapes as Parts>::Shape>,
    P: GpuParts<Elem: Element, Shapes: ConcatParts<A, Total, Sums>>,
{
    let (op, parts) = ("concat", parts.views());
    // The CPU's `concat` checks the extents and adds them up for us. It is given views of `()`, so
    // it copies nothing.
    let stand_in = |part: &GpuView<_, DynRank>| View::scalar(&()).broadcast(part.shape());
    let (axis, stand_ins) = (axis.number(), Vec::from_iter(parts.iter().map(stand_in)));
    let extents = crate::try_concat(axis, &stand_ins)?.extents();

    let gpu = parts[0].gpu();
    (parts.iter()).try_for_each(|part| gpu.check_same(op, part.gpu()))?;
    let mut joined = GpuTensor::allocate(op, gpu, shape_of(op, &extents)?)?;
    let mut start = 0;
    for part in &parts {
        let len = part.extent(axis);
        let whole = joined.view_mut().into_dyn();
        let mut place = whole.slice_axis(axis, Span::window(start, len));
        place.write(op, part.reading())?;
        start += len;
    }
    Ok(joined)
}

/// The result of `concat`, which has the same shape type as on the CPU.
type Joined<A, P, Total> = GpuTensor<
    <P as GpuParts>::Elem,
    <A as AxisOf<<<P as GpuParts>::Shapes as Parts>::Shape>>::Resized<Total>,
>;

/// Tensors or views on a GPU to join: a tuple of two to six, an array, or a borrowed slice or `Vec`.
#[diagnostic::on_unimplemented(
    message = "expected a tuple, an array or a borrowed slice of GPU tensors with one element type, found `{Self}`",
    label = "expected something like `(&a, &b)`"
)]
pub trait GpuParts: Listed {
    /// The type of the elements.
    type Elem;
    /// A list of CPU view types with the same shapes as the parts. It lets `concat` reuse the
    /// compile-time shape checks of the CPU's `concat`.
    type Shapes: Parts;

    #[doc(hidden)]
    fn views(&self) -> Vec<GpuView<'_, Self::Elem, DynRank>>;
}

/// Keeps other crates from implementing [`GpuParts`].
pub trait Listed {}

type StandIn<V> = View<'static, (), <V as AsGpuView>::Shape>;

macro_rules! lists {
    ($([$($generics:tt)*] $list:ty => $shapes:ty,)*) => {$(
        impl<V, $($generics)*> Listed for $list {}
        #[diagnostic::do_not_recommend]
        impl<V: AsGpuView, $($generics)*> GpuParts for $list {
            type Elem = V::Elem;
            type Shapes = $shapes;

            fn views(&self) -> Vec<GpuView<'_, V::Elem, DynRank>> {
                self.iter().map(|part| part.as_view().into_dyn()).collect()
            }
        }
    )*};
}
lists! {
    [const N: usize] [V; N] => [StandIn<V>; N],
    [const N: usize] &[V; N] => [StandIn<V>; N],
    [] &[V] => &'static [StandIn<V>],
    [] &Vec<V> => &'static [StandIn<V>],
}

macro_rules! tuple {
    ($($number:tt $part:ident)*) => {
        impl<V, $($part),*> Listed for (V, $($part),*) {}
        #[diagnostic::do_not_recommend]
        impl<V: AsGpuView, $($part: AsGpuView<Elem = V::Elem>),*> GpuParts for (V, $($part),*) {
            type Elem = V::Elem;
            type Shapes = (StandIn<V>, $(StandIn<$part>),*);

            fn views(&self) -> Vec<GpuView<'_, V::Elem, DynRank>> {
                [self.0.as_view().into_dyn(), $(self.$number.as_view().into_dyn()),*].into()
            }
        }
    };
}
tuple!(1 B);
tuple!(1 B 2 C);
tuple!(1 B 2 C 3 D);
tuple!(1 B 2 C 3 D 4 E);
tuple!(1 B 2 C 3 D 4 E 5 F);
