//! A few rows of `f32` times a large matrix of weights, as when a model decodes one token.
//!
//! Reading the weights takes most of the time. So each is read once, in the order of its memory,
//! and is converted in a register.

use super::origins::Origins;
use super::pack::first_aligned;
use super::stored::Stored;
use super::tiled::even_part;
use crate::kernel::vector::floats::{Singles, with_floats};
use crate::kernel::vector::prefetch;
use crate::plan::loops::{CACHE_LINE, positions};
use crate::plan::product::{LEFT, Matrices, OUT, Offsets, ProductPlan, RIGHT, SCALES, Walk};
use alloc::vec::Vec;

/// The most rows of the left side.
const MOST_ROWS: usize = 4;
/// The shortest run of contiguous weights. It fills the widest group of columns.
const LEAST_RUN: usize = 64;
/// How much of a run is taken at a time, so that the rows or the sums that it meets stay in the cache.
const MOST_RUN: usize = 4096;
/// How many runs are added to the sums before those go back to memory.
const RUNS_AT_ONCE: usize = 8;
/// How far ahead in its memory a stream of weights is fetched.
const AHEAD_BYTES: usize = 1024;

/// The operands of one product.
#[derive(Clone, Copy)]
pub struct Operands<W> {
    pub out: *mut f32,
    pub left: *const f32,
    pub weights: *const W,
    /// The factor of each weight. It varies along the terms or along the columns, but not both.
    pub scales: *const f32,
    /// Whether to add to the result, and not to overwrite it.
    pub adds: bool,
}

impl Operands<f32> {
    /// For a plan that does not move through any scales.
    pub fn unscaled(Origins { out, left, right }: Origins<f32>, adds: bool) -> Self {
        Self {
            out,
            left,
            weights: right,
            scales: &1.0,
            adds,
        }
    }
}

/// Whether [`multiply`] can take the products of this plan.
pub fn suits(plan: &ProductPlan) -> bool {
    let Matrices { columns, inner, .. } = plan.innermost();
    positions(&plan.rows) <= MOST_ROWS
        && plan.columns.len() <= 1
        && plan.inner.len() <= 1
        && inner.extent > 0
        && (columns.strides[SCALES] == 0 || inner.strides[SCALES] == 0)
        && [columns, inner]
            .iter()
            .any(|run| run.strides[RIGHT] == 1 && run.extent >= LEAST_RUN)
}

/// Writes each element of one product of the batch, or adds to it.
///
/// # Safety
/// As for [`super::multiply`], with the scales as a third side. The plan [`suits`], and the result is
/// initialized if the operands add to it.
pub unsafe fn multiply<W: Stored>(
    plan: &ProductPlan,
    operands: Operands<W>,
    buffer: &mut Vec<f32>,
) {
    // SAFETY: the caller gives the same promises.
    with_floats!(|v| unsafe { by_rows(v, plan, operands, buffer) });
}

/// Picks as many sums for each row as the registers hold beside the weights and the factors.
///
/// # Safety
/// As for [`multiply`].
unsafe fn by_rows<V: Singles, W: Stored>(
    v: V,
    plan: &ProductPlan,
    operands: Operands<W>,
    buffer: &mut Vec<f32>,
) {
    macro_rules! run {
        ($rows:literal, $streams:literal, $vectors:literal) => {{
            let product = Product::<W, $rows>::new(plan, operands);
            // SAFETY: the caller gives the same promises, and the plan has that many rows.
            unsafe {
                if const { V::HAS_MANY_REGISTERS } {
                    product.run::<V, 4, 4>(v, buffer)
                } else {
                    product.run::<V, $streams, $vectors>(v, buffer)
                }
            }
        }};
    }
    match positions(&plan.rows) {
        1 => run!(1, 4, 8),
        2 => run!(2, 4, 4),
        3 => run!(3, 3, 3),
        _ => run!(4, 3, 2),
    }
}

/// A product of `R` rows.
struct Product<W, const R: usize> {
    operands: Operands<W>,
    matrices: Matrices,
    /// Where each row starts.
    rows: [Offsets; R],
}

impl<W: Stored, const R: usize> Product<W, R> {
    fn new(plan: &ProductPlan, operands: Operands<W>) -> Self {
        let mut walk = Walk::new(&plan.rows);
        Self {
            operands,
            matrices: plan.innermost(),
            rows: core::array::from_fn(|_| walk.next().unwrap_or_default()),
        }
    }

    /// Takes `STREAMS` columns at a time if their terms are contiguous, and else `VECTORS` of columns.
    ///
    /// # Safety
    /// As for [`multiply`].
    unsafe fn run<V: Singles, const STREAMS: usize, const VECTORS: usize>(
        &self,
        v: V,
        buffer: &mut Vec<f32>,
    ) {
        let inner = self.matrices.inner;
        // SAFETY: the caller gives the same promises. A plan that suits has one of the two runs.
        unsafe {
            if inner.strides[RIGHT] == 1 && inner.extent >= LEAST_RUN {
                v.enable(
                    #[inline(always)]
                    || self.along_terms::<V, STREAMS>(v, buffer),
                );
            } else {
                v.enable(
                    #[inline(always)]
                    || self.along_columns::<V, VECTORS>(v, buffer),
                );
            }
        }
    }

    /// Each column's weights are contiguous, and give one dot product with each row.
    ///
    /// # Safety
    /// As for [`multiply`], and the terms are contiguous in the weights.
    #[inline(always)]
    unsafe fn along_terms<V: Singles, const N: usize>(&self, v: V, buffer: &mut Vec<f32>) {
        let Matrices { columns, inner, .. } = self.matrices;
        let depth = even_part(inner.extent, MOST_RUN).next_multiple_of(V::LEN);
        // The `N` columns are far apart, so that each is the head of one long stream.
        let apart = columns.extent.div_ceil(N);
        for first in (0..inner.extent).step_by(depth) {
            let len = depth.min(inner.extent - first);
            // The rows are interleaved by vectors, so that one address serves them all.
            let place =
                |row: usize, term: usize| (term / V::LEN * R + row) * V::LEN + term % V::LEN;
            let rows = aligned(buffer, R * depth);
            for row in 0..R {
                for term in 0..len {
                    // SAFETY: this is a row and a term of the caller's plan.
                    rows[place(row, term)] = unsafe { self.factor(row, first + term) };
                }
            }
            let (whole, adds) = (len - len % V::LEN, self.operands.adds || first > 0);
            for near in 0..apart {
                let weights: [*const W; N] = core::array::from_fn(|stream| {
                    self.weight(first, (near + stream * apart).min(columns.extent - 1))
                });
                // SAFETY: each column has `whole` contiguous terms, and the rows have as many.
                let sums = unsafe { dots::<V, W, R, N>(v, rows.as_ptr(), weights, whole) };
                for row in 0..R {
                    for stream in 0..N {
                        let mut sum = total::<V>(sums[row][stream]);
                        for term in whole..len {
                            // SAFETY: the column has `len` terms.
                            let weight = unsafe { *weights[stream].add(term) };
                            sum += rows[place(row, term)] * weight.cast_to::<f32>();
                        }
                        let column = near + stream * apart;
                        if column < columns.extent {
                            // SAFETY: this is a row and a column of the caller's plan, and the
                            // earlier terms have initialized their element.
                            unsafe { self.store(row, column, sum, adds) };
                        }
                    }
                }
            }
        }
    }

    /// Each term's weights are contiguous, and a multiple of them is added to each row's sums.
    ///
    /// # Safety
    /// As for [`multiply`], and at least [`LEAST_RUN`] columns are contiguous in the weights.
    #[inline(always)]
    unsafe fn along_columns<V: Singles, const N: usize>(&self, v: V, buffer: &mut Vec<f32>) {
        let Matrices { columns, inner, .. } = self.matrices;
        let (width, stride) = (N * V::LEN, inner.strides[RIGHT]);
        // The last group of columns overlaps the one before it, so that it stays within the run.
        let start = |group: usize| (group * width).min(columns.extent - width);
        let groups = columns.extent.div_ceil(width);
        let most = even_part(groups, MOST_RUN / width);
        for first in (0..groups).step_by(most) {
            let groups = first..groups.min(first + most);
            let block = aligned(buffer, groups.len() * R * width);
            block.fill(0.0);
            for first_term in (0..inner.extent).step_by(RUNS_AT_ONCE) {
                let mut factors = [[0.0; R]; RUNS_AT_ONCE];
                let factors = &mut factors[..RUNS_AT_ONCE.min(inner.extent - first_term)];
                for (term, factors) in (first_term..).zip(&mut *factors) {
                    // SAFETY: these are rows and a term of the caller's plan.
                    *factors = core::array::from_fn(|row| unsafe { self.factor(row, term) });
                }
                for (group, kept) in groups.clone().zip(block.chunks_exact_mut(R * width)) {
                    let kept = kept.as_mut_ptr().cast::<[[V::Vector; N]; R]>();
                    // SAFETY: the chunk has that many elements, and vectors are arrays of them.
                    let mut sums = unsafe { kept.read() };
                    let mut weights = self.weight(first_term, start(group));
                    for factors in &*factors {
                        let ahead =
                            weights.wrapping_offset(stride.wrapping_mul(RUNS_AT_ONCE as isize));
                        for line in 0..(width * size_of::<W>()).div_ceil(CACHE_LINE) {
                            prefetch(ahead.cast::<u8>().wrapping_add(line * CACHE_LINE));
                        }
                        let mut loaded = [V::Vector::default(); N];
                        for vector in 0..N {
                            // SAFETY: these are columns of a term, which the caller says are
                            // contiguous.
                            loaded[vector] = unsafe { W::load(v, weights.add(vector * V::LEN)) };
                        }
                        for row in 0..R {
                            let factor = v.splat(factors[row]);
                            for vector in 0..N {
                                sums[row][vector] =
                                    v.mul_add(factor, loaded[vector], sums[row][vector]);
                            }
                        }
                        weights = weights.wrapping_offset(stride);
                    }
                    // SAFETY: this is where the sums came from.
                    unsafe { kept.write(sums) };
                }
            }
            for (group, sums) in groups.zip(block.chunks_exact(R * width)) {
                let repeated = group * width - start(group);
                for (row, sums) in sums.chunks_exact(width).enumerate() {
                    for (column, &sum) in (group * width..).zip(&sums[repeated..]) {
                        // SAFETY: this is a row and a column of the caller's plan.
                        unsafe { self.store(row, column, sum, self.operands.adds) };
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn weight(&self, term: usize, column: usize) -> *const W {
        let Matrices { columns, inner, .. } = self.matrices;
        let at = inner.advance(columns.advance([0; 4], column), term);
        self.operands.weights.wrapping_offset(at[RIGHT])
    }

    /// An element of the left side, with its term's scale if the scales vary along the terms.
    ///
    /// # Safety
    /// The plan has this term.
    #[inline(always)]
    unsafe fn factor(&self, row: usize, term: usize) -> f32 {
        let (Operands { left, scales, .. }, inner) = (self.operands, self.matrices.inner);
        let at = inner.advance(self.rows[row], term);
        // SAFETY: the caller guarantees that these are elements of the left side and of the scales.
        unsafe {
            match inner.strides[SCALES] {
                0 => *left.offset(at[LEFT]),
                _ => *left.offset(at[LEFT]) * *scales.offset(at[SCALES]),
            }
        }
    }

    /// Stores a sum, with its column's scale unless the terms have had theirs.
    ///
    /// # Safety
    /// The plan has this row and column, and their element is initialized if this `adds` to it.
    #[inline(always)]
    unsafe fn store(&self, row: usize, column: usize, mut sum: f32, adds: bool) {
        let Matrices { columns, inner, .. } = self.matrices;
        let at = columns.advance(self.rows[row], column);
        // SAFETY: the caller guarantees that these are elements of the scales and of the result.
        unsafe {
            if inner.strides[SCALES] == 0 {
                sum *= *self.operands.scales.offset(at[SCALES]);
            }
            let out = self.operands.out.offset(at[OUT]);
            out.write(if adds { *out + sum } else { sum });
        }
    }
}

/// The products of each of `R` interleaved rows with each of `N` runs of weights, summed by lane.
///
/// # Safety
/// Each row and each run has `len` elements, which is a number of whole vectors.
#[inline(always)]
unsafe fn dots<V: Singles, W: Stored, const R: usize, const N: usize>(
    v: V,
    rows: *const f32,
    weights: [*const W; N],
    len: usize,
) -> [[V::Vector; N]; R] {
    let mut sums = [[V::Vector::default(); N]; R];
    let line = CACHE_LINE / size_of::<W>();
    for term in (0..len).step_by(V::LEN) {
        if term % line == 0 {
            for run in weights {
                prefetch(
                    run.wrapping_add(term)
                        .cast::<u8>()
                        .wrapping_add(AHEAD_BYTES),
                );
            }
        }
        let mut loaded = [V::Vector::default(); N];
        for run in 0..N {
            // SAFETY: the caller guarantees that the run has these terms.
            loaded[run] = unsafe { W::load(v, weights[run].add(term)) };
        }
        for row in 0..R {
            // SAFETY: the caller guarantees that the row has these terms.
            let factors = unsafe { v.load(rows.add(term * R + row * V::LEN)) };
            for run in 0..N {
                sums[row][run] = v.mul_add(factors, loaded[run], sums[row][run]);
            }
        }
    }
    sums
}

/// The sum of the lanes. Adding halves lets the compiler use vectors for most of it.
#[inline(always)]
fn total<V: Singles>(mut vector: V::Vector) -> f32 {
    let (lanes, mut half) = (vector.as_mut(), V::LEN / 2);
    while half > 0 {
        for lane in 0..half {
            lanes[lane] += lanes[lane + half];
        }
        half /= 2;
    }
    lanes[0]
}

/// `len` elements of `buffer` that start on a cache line.
pub fn aligned(buffer: &mut Vec<f32>, len: usize) -> &mut [f32] {
    let slack = CACHE_LINE / size_of::<f32>();
    if buffer.len() < len + slack {
        buffer.resize(len + slack, 0.0);
    }
    let start = first_aligned(buffer);
    &mut buffer[start..][..len]
}
