//! One product of float matrices, through the crate `gemm`.

use super::origins::Origins;
use super::support::{has_room_to_pack, suits_processor};
use crate::plan::product::{LEFT, Matrices, OUT, Offsets, RIGHT, Step};
use crate::{Arithmetic, Scalar};
use core::any::Any;
use gemm_common::Parallelism;

/// `out = alpha * out + beta * left * right`. Each matrix comes with the strides of its columns
/// and of its rows, in that order.
#[rustfmt::skip]
type Gemm<T> = unsafe fn(
    /* rows, columns, inner */ usize, usize, usize,
    /* out, and whether to read it */ *mut T, isize, isize, bool,
    /* left */ *const T, isize, isize,
    /* right */ *const T, isize, isize,
    /* alpha, beta */ T, T,
    /* which to conjugate */ bool, bool, bool,
    Parallelism,
);

/// gemm's function for `T`, and the product in the form that suits it.
pub struct Kernel<T> {
    gemm: Gemm<T>,
    matrices: Matrices,
    is_transposed: bool,
    /// From index 0 to where the loops of `matrices` start.
    start: Offsets,
}

impl<T: Arithmetic> Kernel<T> {
    /// `None` if gemm does not serve `T` or cannot run here. None of the loops may be empty.
    pub fn choose(matrices: Matrices) -> Option<Self> {
        let for_f32: Gemm<f32> = gemm_f32::gemm::f32::get_gemm_fn();
        let for_f64: Gemm<f64> = gemm_f64::gemm::f64::get_gemm_fn();
        let functions: [&dyn Any; 2] = [&for_f32, &for_f64];
        let gemm = *functions.into_iter().find_map(<dyn Any>::downcast_ref)?;

        let is_transposed = strided_moves(matrices.transposed()) < strided_moves(matrices);
        let mut matrices = if is_transposed {
            matrices.transposed()
        } else {
            matrices
        };
        if !suits_processor() || !has_room_to_pack(matrices, size_of::<T>()) {
            return None;
        }
        let mut start = [0; 4];
        forwards(&mut matrices.rows, OUT, &mut start);
        forwards(&mut matrices.columns, OUT, &mut start);
        forwards(&mut matrices.inner, LEFT, &mut start);
        Some(Self {
            gemm,
            matrices,
            is_transposed,
            start,
        })
    }

    /// Writes each element of one result.
    ///
    /// # Safety
    /// As for [`super::multiply`], with the loops that were given to [`choose`](Self::choose).
    pub unsafe fn multiply(&self, origins: Origins<T>) {
        // SAFETY: the caller gives the same promises, and the result is not read.
        unsafe { self.multiply_or_add(origins, false) }
    }

    /// Writes each element of one result, or if `adds`, adds to it.
    ///
    /// # Safety
    /// As for [`multiply`](Self::multiply). If `adds`, the result is initialized.
    #[rustfmt::skip]
    pub unsafe fn multiply_or_add(&self, origins: Origins<T>, adds: bool) {
        let origins = if self.is_transposed { origins.transposed() } else { origins };
        let Origins { out, left, right } = origins.offset(self.start);
        let Matrices { rows, columns, inner } = self.matrices;
        // gemm looks for strides of 1 to choose its loops for vectors.
        let stride = |axis: Step, operand: usize| if axis.extent > 1 { axis.strides[operand] } else { 1 };
        // SAFETY: the caller guarantees that the loops reach only initialized elements of the sides
        // and distinct elements of the result, and these loops reach the same ones. gemm takes any
        // such strides, and reads the result only if `adds`.
        unsafe {
            (self.gemm)(
                rows.extent, columns.extent, inner.extent,
                out, stride(columns, OUT), stride(rows, OUT), adds,
                left, stride(inner, LEFT), stride(rows, LEFT),
                right, stride(columns, RIGHT), stride(inner, RIGHT),
                T::from_real(1_u8.cast_to()), T::from_real(1_u8.cast_to()),
                false, false, false,
                Parallelism::None,
            );
        }
    }
}

/// An estimate of how many elements gemm moves one at a time. Its vectors run down the columns of
/// the left side and of the result, so it gathers or scatters those if they are not contiguous.
fn strided_moves(matrices: Matrices) -> usize {
    let rows = matrices.rows;
    let per_row = |operand: usize, count: usize| match rows.strides[operand].unsigned_abs() {
        1 => 0,
        _ => count,
    };
    let per_row =
        per_row(LEFT, matrices.inner.extent).saturating_add(per_row(OUT, matrices.columns.extent));
    rows.extent.saturating_mul(per_row)
}

/// Turns `axis` around if it runs backwards through `operand`, as gemm's own front end does.
fn forwards(axis: &mut Step, operand: usize, start: &mut Offsets) {
    if axis.strides[operand] < 0 {
        *start = axis.advance(*start, axis.extent - 1);
        axis.strides = axis.strides.map(isize::wrapping_neg);
    }
}
