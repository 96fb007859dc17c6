//! One product of complex matrices, as products of real ones.
//!
//! Seen as real numbers, the product is `re(left) right + i im(left) right`. That takes the same
//! multiplications as a kernel for complex numbers, and the real kernels have vectors on more
//! processors than gemm's complex ones, which would also double the time to build.

mod staged;
mod thin;

use super::blocked;
use super::origins::Origins;
use crate::kernel::vector::vectorized;
use crate::plan::product::{LEFT, Matrices, OUT, RIGHT, Step};
use crate::{Arithmetic, Number};
use staged::Staged;

/// Up to this many multiplications, our loops finish before gemm has set itself up twice.
const FEW_PRODUCTS: usize = 1024;
/// With up to this many terms in each sum, the time goes into writing the result.
const FEW_TERMS: usize = 4;

/// A way to multiply complex matrices of `T`, and the product in the form that suits it.
pub struct Kernel<T: Arithmetic> {
    way: Way<T::Real>,
    /// The loops, with strides that count real numbers.
    matrices: Matrices,
    is_transposed: bool,
    /// If there is one, `matrices` has the strides of its copy.
    staged: Option<Staged<T::Real>>,
}

enum Way<F> {
    /// Any strides, for few products or a vector.
    Sums,
    /// The right side is a vector, and both sides are contiguous along the sums.
    Dots,
    /// The rows of the right side and of the result are contiguous, and gemm would gain nothing.
    ScaledRows,
    /// The rows of the right side and of the result are contiguous, so each is a real row of twice
    /// the length. That takes two real products.
    WholeRows(blocked::Kernel<F>),
    /// Any strides. It takes four real products, one for each pair of parts.
    Parts(blocked::Kernel<F>),
}

/// Whether `axis` moves through neighbouring complex numbers of `operand`.
fn is_run(axis: Step, operand: usize) -> bool {
    axis.strides[operand] == 2
}

impl<T: Arithmetic> Kernel<T> {
    /// `None` if the product needs gemm, and that cannot run here.
    pub fn choose(matrices: Matrices) -> Option<Self> {
        let [rows, columns, inner] =
            [matrices.rows, matrices.columns, matrices.inner].map(|mut axis| {
                axis.strides = axis.strides.map(|stride| stride.wrapping_mul(2));
                axis
            });
        let runs_down = is_run(rows, OUT) && is_run(rows, LEFT);
        let is_transposed = match (rows.extent, columns.extent) {
            (1, _) => !is_run(columns, OUT) || !is_run(columns, RIGHT),
            (_, 1) => runs_down,
            _ => !is_run(columns, OUT),
        };
        let matrices = Matrices {
            rows,
            columns,
            inner,
        };
        let mut matrices = if is_transposed {
            matrices.transposed()
        } else {
            matrices
        };
        let Matrices {
            rows,
            columns,
            inner,
        } = matrices;
        let is_few = (rows.extent * columns.extent).saturating_mul(inner.extent) <= FEW_PRODUCTS;
        let suits_dots =
            columns.extent == 1 && is_run(inner, LEFT) && inner.extent >= thin::LONG_SUM;

        // A copy of the right side pays off if it is used several times.
        let wants_copy = match suits_dots {
            true => !is_run(inner, RIGHT),
            false => is_run(columns, OUT) && !is_run(columns, RIGHT),
        };
        let staged = (wants_copy && rows.extent >= 4)
            .then(|| Staged::new(&mut matrices))
            .flatten();

        let has_rows = is_run(matrices.columns, OUT) && is_run(matrices.columns, RIGHT);
        let way = if suits_dots && is_run(matrices.inner, RIGHT) {
            Way::Dots
        } else if has_rows
            && columns.extent >= thin::LONG_ROW
            && (is_few || rows.extent == 1 || inner.extent <= FEW_TERMS)
        {
            Way::ScaledRows
        } else if is_few || rows.extent == 1 || columns.extent == 1 {
            Way::Sums
        } else if has_rows {
            let (extent, strides) = (2 * columns.extent, [1, 0, 1, 0]);
            let columns = Step { extent, strides };
            Way::WholeRows(blocked::Kernel::choose(Matrices {
                columns,
                ..matrices
            })?)
        } else {
            Way::Parts(blocked::Kernel::choose(matrices)?)
        };
        Some(Self {
            way,
            matrices,
            is_transposed,
            staged,
        })
    }

    /// Writes each element of one result.
    ///
    /// # Safety
    /// `T` is complex. The rest is as for [`super::multiply`], with the loops that were given to
    /// [`choose`](Self::choose).
    pub unsafe fn multiply(&self, origins: Origins<T>) {
        let Origins { out, left, right } = if self.is_transposed {
            origins.transposed()
        } else {
            origins
        };
        let (out, left, mut right) = (out.cast::<T::Real>(), left.cast(), right.cast());
        if let Some(staged) = &self.staged {
            // SAFETY: it has the loops of the caller's right side.
            right = unsafe { staged.copy(right) };
        }
        let real = Origins { out, left, right };
        // SAFETY: each element is two real numbers, so the loops reach the real parts, and from an
        // offset of 1 the imaginary ones. `choose` has checked the strides that each way needs.
        // Every part of the result is written before it is turned or added to.
        unsafe {
            match &self.way {
                Way::Sums => thin::sums(self.matrices, real),
                Way::Dots => thin::dots(self.matrices, real),
                Way::ScaledRows => thin::scaled_rows(self.matrices, real),
                Way::WholeRows(kernel) => {
                    kernel.multiply(real.offset([0, 1, 0, 0]));
                    times_i(self.matrices, out);
                    kernel.multiply_or_add(real, true);
                }
                Way::Parts(kernel) => {
                    kernel.multiply(real.offset([0, 1, 0, 0]));
                    kernel.multiply(real.offset([1, 1, 1, 0]));
                    times_i(self.matrices, out);
                    kernel.multiply_or_add(real, true);
                    kernel.multiply_or_add(real.offset([1, 0, 1, 0]), true);
                }
            }
        }
    }
}

/// Multiplies each element of the result by the imaginary unit.
///
/// # Safety
/// From `out`, the rows and the columns lead to initialized complex numbers that nobody else uses.
unsafe fn times_i<F: Number>(matrices: Matrices, out: *mut F) {
    let mut loops = [matrices.rows, matrices.columns];
    loops.sort_unstable_by_key(|axis| axis.strides[OUT].unsigned_abs());
    let [inner, outer] = loops;
    let turn = |number: &mut [F; 2]| *number = [F::default() - number[1], number[0]];
    vectorized(
        #[inline(always)]
        move || {
            for line in 0..outer.extent {
                let first = out.wrapping_offset(outer.advance([0; 4], line)[OUT]);
                // SAFETY: the caller guarantees that these are elements of the result, and ours.
                unsafe {
                    if inner.strides[OUT] == 2 {
                        let run = core::slice::from_raw_parts_mut(first.cast(), inner.extent);
                        run.iter_mut().for_each(turn);
                    } else {
                        for place in 0..inner.extent {
                            turn(&mut *first.offset(inner.advance([0; 4], place)[OUT]).cast());
                        }
                    }
                }
            }
        },
    );
}
