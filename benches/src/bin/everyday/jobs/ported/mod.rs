//! NumPy code, ported line by line. ndarray's entry is the same line in its own words, or a plain loop
//! where it has none.

mod along;
mod arithmetic;
mod formulas;
mod stencils;
mod writes;

use super::Recipe;
use crate::job::Job;

pub const LINES: &[Recipe] = &[
    ("multiply-add", arithmetic::multiply_add),
    ("horner", arithmetic::horner),
    ("multiply-add-f16", arithmetic::multiply_add_f16),
    ("exp-f64", arithmetic::exp),
    ("ln-f64", arithmetic::ln),
    ("tanh-f64", arithmetic::tanh),
    ("sin-f32", arithmetic::sin),
    ("softmax-f64", arithmetic::softmax),
    ("tiny-products", arithmetic::tiny_products::<3>),
    ("tiny-products-by-vectors", arithmetic::tiny_products::<1>),
    ("scale-transposed", writes::scale_transposed::<1000>),
    ("scale-transposed-2048", writes::scale_transposed::<2048>),
    ("bincount", writes::bincount),
    ("bincount-weighted", writes::bincount_weighted),
    ("masked-fill", writes::masked_fill),
    ("median-rows", along::median::<1>),
    ("median-outer", along::median::<0>),
    ("quantile", along::quantile),
    ("unique-labels", along::unique_labels),
    ("std-outer", along::std_outer),
    ("cumsum-outer", along::cumsum_outer),
    ("cumprod-outer", along::cumprod_outer),
    ("product-short-rows", along::product_short_rows),
    ("sum-each-row", along::sum_each_row),
];

/// Kernels of NPBench, with operators and with `zip`. ndarray is written in the same style as
/// rankwise, and NumPy has only the first.
pub const KERNELS: &[Recipe] = &[
    ("jacobi-2d", stencils::jacobi),
    ("jacobi-2d-zip", stencils::jacobi_zip),
    ("heat-3d", stencils::heat),
    ("heat-3d-zip", stencils::heat_zip),
    ("fdtd-2d", stencils::fdtd),
    ("fdtd-2d-zip", stencils::fdtd_zip),
    ("compute", formulas::compute),
    ("compute-zip", formulas::compute_zip),
    ("arc-distance", formulas::arc_distance),
    ("arc-distance-zip", formulas::arc_distance_zip),
];

/// NumPy sorts with vectors and Rust's standard library does not, so these have a mean of their own.
pub const SORTS: &[Recipe] = &[
    ("sort-rows-f32", along::sort_rows),
    ("sort-f64", along::sort_floats),
    ("sort-i64", along::sort_integers),
];

impl Job {
    /// Declares that the entries after this round in their own way. They get the tolerance of a
    /// narrow sum.
    fn rounding_differently(self) -> Self {
        self.in_their_own_type()
    }
}
