//! The softmax and its logarithm, in place on rows of `width` elements of `f32`.
//!
//! A plain sum of the exponentials would lose the small ones once it has taken in a large one. The
//! error would grow with the row, and reach a percent.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, Simd, SimdIterable, SimdOp, SimdUnaryOp};

pub fn shares(rows: &mut [f32], width: usize) {
    Softmax { rows, width }.dispatch();
}

pub fn logs(rows: &mut [f32], width: usize) {
    LogSoftmax { rows, width }.dispatch();
}

struct Softmax<'a> {
    rows: &'a mut [f32],
    width: usize,
}

impl SimdOp for Softmax<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        /// A sum of this many terms is accurate in any order.
        const FEW: usize = 12;
        /// Rounding the elements alone can move their sum almost this far from 1.
        const ROUNDING: f64 = 3e-7;
        for row in self.rows.chunks_mut(self.width) {
            // rten-vecmath has a faster exponential for this than the one it exports. So we let it
            // divide by its plain sum, and then correct the rows in which that was off.
            let row = rten_vecmath::Softmax::new_mut(row).eval(isa);
            if row.len() > FEW {
                let sum = sum_of(
                    isa,
                    row,
                    #[inline(always)]
                    |x| x,
                );
                if (sum - 1.0).abs() > ROUNDING {
                    let scale = sum.recip() as f32;
                    row.iter_mut().for_each(|x| *x *= scale);
                }
            }
        }
    }
}

struct LogSoftmax<'a> {
    rows: &'a mut [f32],
    width: usize,
}

impl SimdOp for LogSoftmax<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let ops = isa.f32();
        // The sum is at least 1, so smaller exponentials than this cannot change it. They would be
        // subnormal, which some processors are slow to compute.
        let floor = ops.splat(-80.0);
        for row in self.rows.chunks_mut(self.width) {
            let larger = row.simd_iter(ops).fold_unroll::<4>(
                ops.splat(f32::MIN),
                #[inline(always)]
                |a, b| ops.max(a, b),
                #[inline(always)]
                |a, b| ops.max(a, b),
            );
            let largest = larger.to_array().into_iter().fold(f32::MIN, f32::max);
            let shift = ops.splat(largest);
            let sum = sum_of(
                isa,
                row,
                #[inline(always)]
                |x| {
                    let x = ops.sub(x, shift);
                    let is_tiny = ops.lt(x, floor);
                    let exp = rten_vecmath::Exp::apply(isa, ops.select(floor, x, is_tiny));
                    ops.select(ops.zero(), exp, is_tiny)
                },
            );
            let log_sum = sum.ln() as f32;
            row.iter_mut().for_each(|x| *x = (*x - largest) - log_sum);
        }
    }
}

/// The sum of `term` of each element. Only a few terms are added as `f32`, and their sums as `f64`.
#[inline(always)]
fn sum_of<I: Isa>(isa: I, row: &[f32], term: impl Fn(I::F32) -> I::F32) -> f64 {
    const VECTORS: usize = 8;
    const MOST_LANES: usize = 16;
    let (ops, mut sums) = (isa.f32(), [0.0; MOST_LANES]);
    for block in row.chunks(VECTORS * ops.len()) {
        let few = block.simd_iter(ops).fold(
            ops.zero(),
            #[inline(always)]
            |sum, x| ops.add(sum, term(x)),
        );
        for (lane, sum) in few.to_array().into_iter().enumerate() {
            sums[lane % MOST_LANES] += f64::from(sum);
        }
    }
    sums[..ops.len().min(MOST_LANES)].iter().sum()
}
