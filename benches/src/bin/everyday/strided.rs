//! strided-kernel's operations write into an array that exists. These give a new, row-major one.

use std::ops::Add;

use strided_basic::{
    ArgReduceOp, ErasedArgReducePlan, ErasedRawStridedMut, ErasedRawStridedRef, ErasedReducePlan,
    Exec, KernelDType, ReduceOp, StridedArray, StridedView, row_major_strides,
};

pub trait Value: Copy + Default + Send + Sync + 'static {}
impl<T: Copy + Default + Send + Sync + 'static> Value for T {}

/// A row-major array that has not been filled, which would cost a pass that rankwise does not make.
///
/// # Safety
///
/// Each element must be written before it is read.
unsafe fn unfilled<T: Value>(extents: &[usize]) -> StridedArray<T> {
    // SAFETY: the caller writes each element first.
    let data = unsafe { StridedArray::col_major_uninit(extents) }.into_data();
    StridedArray::from_parts(data, extents, &row_major_strides(extents), 0).unwrap()
}

pub fn copy<T: Value>(x: &StridedView<T>) -> StridedArray<T> {
    // SAFETY: the next line writes every element, or panics.
    let mut out = unsafe { unfilled(x.dims()) };
    strided_basic::copy_into(&mut out.view_mut(), x, Exec::serial()).unwrap();
    out
}

pub fn map<A: Value, T: Value>(x: &StridedView<A>, f: impl Fn(A) -> T + Sync) -> StridedArray<T> {
    // SAFETY: the next line writes every element, or panics.
    let mut out = unsafe { unfilled(x.dims()) };
    strided_basic::map_into(&mut out.view_mut(), x, f, Exec::serial()).unwrap();
    out
}

pub fn zip2<T: Value>(
    [a, b]: [StridedView<T>; 2],
    f: impl Fn(T, T) -> T + Sync,
) -> StridedArray<T> {
    // SAFETY: the next line writes every element, or panics.
    let mut out = unsafe { unfilled(a.dims()) };
    strided_basic::zip_map2_into(&mut out.view_mut(), &a, &b, f, Exec::serial()).unwrap();
    out
}

pub fn zip3<A: Value, T: Value>(
    [a, b, c]: [StridedView<A>; 3],
    f: impl Fn(A, A, A) -> T + Sync,
) -> StridedArray<T> {
    // SAFETY: the next line writes every element, or panics.
    let mut out = unsafe { unfilled(a.dims()) };
    strided_basic::zip_map3_into(&mut out.view_mut(), &a, &b, &c, f, Exec::serial()).unwrap();
    out
}

pub fn zip4<T: Value>(
    [a, b, c, d]: [StridedView<T>; 4],
    f: impl Fn(T, T, T, T) -> T + Sync,
) -> StridedArray<T> {
    // SAFETY: the next line writes every element, or panics.
    let mut out = unsafe { unfilled(a.dims()) };
    strided_basic::zip_map4_into(&mut out.view_mut(), &a, &b, &c, &d, f, Exec::serial()).unwrap();
    out
}

fn without(extents: &[usize], axes: &[usize]) -> Vec<usize> {
    let kept = (0..extents.len()).filter(|axis| !axes.contains(axis));
    kept.map(|axis| extents[axis]).collect()
}

/// The sum of everything, in the type `S`.
pub fn sum<T: Value, S: Value + From<T> + Add<Output = S>>(x: &StridedView<T>) -> S {
    strided_basic::reduce(x, S::from, S::add, S::default(), Exec::serial()).unwrap()
}

/// The sums along `axis`, in an `f64`.
pub fn wide_sum_axis(x: &StridedView<f32>, axis: usize) -> StridedArray<f64> {
    let mut out = StridedArray::row_major(&without(x.dims(), &[axis]));
    strided_basic::reduce_axis_into(
        &mut out.view_mut(),
        x,
        axis,
        f64::from,
        f64::add,
        0.0,
        Exec::serial(),
    )
    .unwrap();
    out
}

fn erased<'a>(x: &'a StridedView<f32>) -> ErasedRawStridedRef<'a> {
    ErasedRawStridedRef::from_slice(x.data(), x.dims(), x.strides(), x.offset()).unwrap()
}

/// Reduces `axes` by a plan, which its docs call the fastest way.
pub fn reduce_axes(x: &StridedView<f32>, op: ReduceOp, axes: &[usize]) -> Vec<f32> {
    let extents = without(x.dims(), axes);
    let strides = row_major_strides(&extents);
    let mut out = vec![0.0; extents.iter().product()];
    let plan = ErasedReducePlan::compile_axes(
        KernelDType::F32,
        op,
        x.dims(),
        x.strides(),
        &extents,
        &strides,
        axes,
    );
    let mut to = ErasedRawStridedMut::from_slice_mut(&mut out, &extents, &strides, 0).unwrap();
    plan.unwrap()
        .execute(&mut to, &erased(x), Exec::serial())
        .unwrap();
    out
}

pub fn argmax_axis(x: &StridedView<f32>, axis: usize) -> Vec<i64> {
    let extents = without(x.dims(), &[axis]);
    let strides = row_major_strides(&extents);
    let mut out = vec![0; extents.iter().product()];
    let (values, positions, op) = (KernelDType::F32, KernelDType::I64, ArgReduceOp::Max);
    let plan = ErasedArgReducePlan::compile(
        values,
        positions,
        op,
        x.dims(),
        x.strides(),
        &extents,
        &strides,
        axis,
    );
    let mut to = ErasedRawStridedMut::from_slice_mut(&mut out, &extents, &strides, 0).unwrap();
    plan.unwrap()
        .execute(&mut to, &erased(x), Exec::serial())
        .unwrap();
    out
}
