//! Complex products that are small, or whose time goes into one pass over a matrix. Real products
//! would make two passes.
//!
//! The strides of the loops count real numbers, and their extents count complex ones.

use crate::Number;
use crate::kernel::product::origins::Origins;
use crate::kernel::vector::vectorized;
use crate::plan::product::{Matrices, Step};
use core::{array::from_fn, hint::black_box};

/// A shorter sum gains nothing from wide vectors.
pub const LONG_SUM: usize = 16;
/// Nor does a shorter row.
pub const LONG_ROW: usize = 4;

/// Computes each element of the result as one sum, a term at a time.
///
/// # Safety
/// As for [`multiply`](crate::kernel::product::multiply) on complex numbers.
pub unsafe fn sums<F: Number>(matrices: Matrices, origins: Origins<F>) {
    let Matrices {
        rows,
        columns,
        inner,
    } = matrices;
    vectorized(
        #[inline(always)]
        move || {
            for column in 0..columns.extent {
                for row in 0..rows.extent {
                    let at = origins.offset(columns.advance(rows.advance([0; 4], row), column));
                    let mut sum = Multiples::<F, 2>::new([F::default(); 2]);
                    for term in 0..inner.extent {
                        let term = at.offset(inner.advance([0; 4], term));
                        // SAFETY: these are elements of the two sides.
                        unsafe { sum.add(*term.left.cast(), &*term.right.cast()) };
                    }
                    // SAFETY: this is an element of the result.
                    unsafe { at.out.cast::<[F; 2]>().write(sum.total()) };
                }
            }
        },
    );
}

/// A sum of complex multiples of `LANES / 2` complex numbers. It keeps the multiples by the two
/// parts of the factors apart, so that adding one moves nothing between the lanes of a vector.
struct Multiples<F, const LANES: usize> {
    by_real: [F; LANES],
    by_imaginary: [F; LANES],
}

impl<F: Number, const LANES: usize> Multiples<F, LANES> {
    #[inline(always)]
    fn new(start: [F; LANES]) -> Self {
        Self {
            by_real: start,
            by_imaginary: [F::default(); LANES],
        }
    }

    #[inline(always)]
    fn add(&mut self, [real, imaginary]: [F; 2], numbers: &[F; LANES]) {
        for (sum, &part) in self.by_real.iter_mut().zip(numbers) {
            *sum += real * part;
        }
        for (sum, &part) in self.by_imaginary.iter_mut().zip(numbers) {
            *sum += imaginary * part;
        }
    }

    #[inline(always)]
    fn total(self) -> [F; LANES] {
        let mut total = self.by_real;
        for lane in (0..LANES).step_by(2) {
            total[lane] = total[lane] - self.by_imaginary[lane + 1];
            total[lane + 1] += self.by_imaginary[lane];
        }
        total
    }
}

/// Computes each element of the result as one sum, with vectors along it.
///
/// # Safety
/// As for [`multiply`](crate::kernel::product::multiply) on complex numbers. There is one column,
/// and both sides are contiguous along the sums.
pub unsafe fn dots<F: Number>(matrices: Matrices, origins: Origins<F>) {
    vectorized(
        #[inline(always)]
        // SAFETY: the caller gives the same promises.
        move || unsafe {
            // Four rows share the loads of the vector. A single row needs more lanes instead, so
            // that its additions do not wait for each other.
            if size_of::<F>() == 4 {
                let done = dots_from::<F, 4, 8>(0, matrices, origins);
                dots_from::<F, 1, 16>(done, matrices, origins);
            } else {
                let done = dots_from::<F, 4, 4>(0, matrices, origins);
                dots_from::<F, 1, 8>(done, matrices, origins);
            }
        },
    );
}

/// Computes `ROWS` results at a time from `first` on, and returns how far it got.
///
/// # Safety
/// As for [`dots`].
#[inline(always)]
unsafe fn dots_from<F: Number, const ROWS: usize, const LANES: usize>(
    mut first: usize,
    Matrices { rows, inner, .. }: Matrices,
    origins: Origins<F>,
) -> usize {
    let len = 2 * inner.extent;
    let whole = len / LANES * LANES;
    while first + ROWS <= rows.extent {
        let at: [_; ROWS] = from_fn(|row| origins.offset(rows.advance([0; 4], first + row)));
        // For each row, the products of like parts, and those of a real and an imaginary part.
        let mut sums = [[[F::default(); LANES]; 2]; ROWS];
        for start in (0..whole).step_by(LANES) {
            // SAFETY: the vector has `len` real numbers.
            let right: [F; LANES] = unsafe { *origins.right.add(start).cast() };
            let swapped: [F; LANES] = from_fn(|lane| right[lane ^ 1]);
            for ([like, mixed], at) in sums.iter_mut().zip(&at) {
                // SAFETY: each row has `len` real numbers.
                let left: [F; LANES] = unsafe { *at.left.add(start).cast() };
                *like = from_fn(|lane| like[lane] + left[lane] * right[lane]);
                *mixed = from_fn(|lane| mixed[lane] + left[lane] * swapped[lane]);
            }
        }
        // If the compiler could see the last steps from the loop, it would narrow its vectors.
        for ([like, mixed], at) in black_box(sums).iter().zip(&at) {
            let mut sum = [F::default(); 2];
            for lane in (0..LANES).step_by(2) {
                sum[0] += like[lane] - like[lane + 1];
                sum[1] += mixed[lane] + mixed[lane + 1];
            }
            let mut sum = Multiples::new(sum);
            // SAFETY: these are the last elements of a row and of the vector, and their result.
            unsafe {
                for start in (whole..len).step_by(2) {
                    sum.add(
                        *at.left.add(start).cast(),
                        &*origins.right.add(start).cast(),
                    );
                }
                at.out.cast::<[F; 2]>().write(sum.total());
            }
        }
        first += ROWS;
    }
    first
}

/// Makes each row of the result a sum of multiples of the right side's rows.
///
/// # Safety
/// As for [`multiply`](crate::kernel::product::multiply) on complex numbers, and the rows of the
/// right side and of the result are contiguous.
pub unsafe fn scaled_rows<F: Number>(matrices: Matrices, origins: Origins<F>) {
    /// How many rows are added in registers before the result is updated.
    const BAND: usize = 8;
    let (rows, inner, len) = (matrices.rows, matrices.inner, 2 * matrices.columns.extent);
    vectorized(
        #[inline(always)]
        move || {
            for row in 0..rows.extent {
                let row = origins.offset(rows.advance([0; 4], row));
                for first in (0..inner.extent).step_by(BAND) {
                    let band = Band {
                        origins: row.offset(inner.advance([0; 4], first)),
                        terms: Step {
                            extent: BAND.min(inner.extent - first),
                            ..inner
                        },
                        adds: first > 0,
                    };
                    // SAFETY: these are the caller's rows, and the first band has written this one
                    // of the result before the others add to it.
                    unsafe {
                        let done = match size_of::<F>() {
                            4 => band.add::<32>(0, len),
                            _ => band.add::<16>(0, len),
                        };
                        band.add::<2>(band.add::<8>(done, len), len);
                    }
                }
            }
        },
    );
}

/// Some rows of the right side with their factors, and the row of the result that they go into.
struct Band<F> {
    origins: Origins<F>,
    terms: Step,
    /// Whether the result already holds earlier terms.
    adds: bool,
}

impl<F: Number> Band<F> {
    /// Computes `LANES` real numbers at a time from `first` on, and returns how far it got.
    ///
    /// # Safety
    /// The rows have `len` real numbers each, and `first` is even. Nobody else uses the result,
    /// which is initialized if the band adds to it.
    #[inline(always)]
    unsafe fn add<const LANES: usize>(&self, mut first: usize, len: usize) -> usize {
        while first + LANES <= len {
            // SAFETY: the rows have these lanes, and the factors are elements of the left side.
            unsafe {
                let out = self.origins.out.add(first).cast::<[F; LANES]>();
                let mut sum = Multiples::new(if self.adds {
                    *out
                } else {
                    [F::default(); LANES]
                });
                for term in 0..self.terms.extent {
                    let term = self.origins.offset(self.terms.advance([0; 4], term));
                    sum.add(
                        [*term.left, *term.left.add(1)],
                        &*term.right.add(first).cast(),
                    );
                }
                out.write(sum.total());
            }
            first += LANES;
        }
        first
    }
}
