//! Each library's view of a buffer, by its short name.

use mdarray::IntoShape;
use ndarray::{ArrayView, ArrayViewMut, Dimension, IntoDimension};
use rten_tensor::{NdTensorView, NdTensorViewMut};
use strided_view::{StridedView, StridedViewMut};

/// A rankwise view with static extents.
macro_rules! rw {
    (mut $data:expr, [$($extent:tt),*]) => {
        rankwise::ViewMut::<_, rankwise::shape![$($extent),*]>::from_slice($data, [$($extent),*]).unwrap()
    };
    ($data:expr, [$($extent:tt),*]) => {
        rankwise::View::<_, rankwise::shape![$($extent),*]>::from_slice($data, [$($extent),*]).unwrap()
    };
}

/// Enters a job from the view `x` to the view `out`: with static shapes, and with a run-time rank.
macro_rules! enter_rankwise {
    ($builder:expr, $from:tt => $to:tt, |$x:ident, $out:ident| $job:expr) => {
        $builder
            .enter(Rankwise, |x, out| {
                let ($x, mut $out) = (rw!(x, $from), rw!(mut out, $to));
                $job
            })
            .enter(DynRank, |x, out| {
                let $x = std::hint::black_box(rw!(x, $from).into_dyn());
                let mut $out = std::hint::black_box(rw!(mut out, $to).into_dyn());
                $job
            })
    };
}

pub fn nd<T, E: IntoDimension>(data: &[T], extents: E) -> ArrayView<'_, T, E::Dim> {
    ArrayView::from_shape(extents.into_dimension(), data).unwrap()
}

pub fn nd_mut<T, E: IntoDimension>(data: &mut [T], extents: E) -> ArrayViewMut<'_, T, E::Dim> {
    ArrayViewMut::from_shape(extents.into_dimension(), data).unwrap()
}

pub fn md<T, E: IntoShape>(data: &[T], extents: E) -> mdarray::View<'_, T, E::IntoShape> {
    mdarray::View::from(data).into_shape(extents)
}

pub fn md_mut<T, E: IntoShape>(
    data: &mut [T],
    extents: E,
) -> mdarray::ViewMut<'_, T, E::IntoShape> {
    mdarray::ViewMut::from(data).into_shape(extents)
}

pub fn rt<T, const R: usize>(data: &[T], extents: [usize; R]) -> NdTensorView<'_, T, R> {
    NdTensorView::from_data(extents, data)
}

pub fn rt_mut<T, const R: usize>(data: &mut [T], extents: [usize; R]) -> NdTensorViewMut<'_, T, R> {
    NdTensorViewMut::from_data(extents, data)
}

/// strided-perm's view of the elements of `data` that `view` has. It has no slicing of its own.
pub fn sp<'a, T, D: Dimension>(data: &'a [T], view: &ArrayView<T, D>) -> StridedView<'a, T> {
    let first = (view.as_ptr().addr() - data.as_ptr().addr()) / size_of::<T>();
    StridedView::new(data, view.shape(), view.strides(), first as isize).unwrap()
}

/// Copies `from` by strided-perm into the elements of `out` with these strides, from `first` on.
pub fn sp_assign<T: Copy + Send + Sync + 'static>(
    out: &mut [T],
    strides: &[isize],
    first: usize,
    from: &StridedView<T>,
) {
    let mut to = StridedViewMut::new(out, from.dims(), strides, first as isize).unwrap();
    strided_perm::copy_into(&mut to, from, threadteam::Exec::serial()).unwrap();
}
