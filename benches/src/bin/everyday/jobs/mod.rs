//! The jobs. rankwise's entry is the one that a user would write first, with run-time extents. Each
//! peer has its best ordinary spellings, and gives the same row-major result.

mod channels;
mod elementwise;
mod moves;
pub mod ported;
mod reductions;
mod small;
mod transposed;

use crate::job::Job;

/// A job's name, and the function that sets it up.
pub type Recipe = (&'static str, fn() -> Job);

/// The rows of the geometric means.
pub const LARGE: &[Recipe] = &[
    ("add", elementwise::add),
    ("broadcast", elementwise::broadcast),
    ("compare", elementwise::compare),
    ("cast", elementwise::cast),
    ("sum", reductions::sum),
    ("sum-integers", reductions::sum_integers),
    ("sum-outer", reductions::sum_outer),
    ("argmax-outer", reductions::argmax_outer),
    ("argmax-rows", reductions::argmax_rows),
    ("max-pool", reductions::max_pool),
    ("channel-sum", channels::sum),
    ("channel-max", channels::max),
    ("channel-argmax", channels::argmax),
    ("channel-means", channels::means),
    ("transposed-add", transposed::add),
    ("transposed-sum", transposed::sum),
    ("transposed-max", transposed::max),
    ("transposed-equal", transposed::equal),
    ("transposed-select", transposed::select),
    ("write-channel", moves::write_channel),
    ("rgb-into-rgba", moves::rgb_into_rgba),
    ("stack-planes", moves::stack_planes),
    ("quarter-turn", moves::quarter_turn),
    ("gather-columns", moves::gather_columns),
    ("index-by-mask", moves::index_by_mask),
];

/// Jobs whose time goes to setting up, so that a pass over their memory is no yardstick.
pub const SMALL: &[Recipe] = &[
    ("add-assign-3", small::add_assign::<3>),
    ("add-assign-1024", small::add_assign::<1024>),
    ("row-sums", small::row_sums),
    ("window-sums", small::window_sums),
];

/// The peers' maximum. It is much faster than `f32::max`, and unlike rankwise's it does not mind NaN.
fn larger(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

fn add_widely(sum: f64, &x: &f32) -> f64 {
    sum + f64::from(x)
}

/// The position of the first of the largest values.
fn position_of_max(lane: ndarray::ArrayView1<f32>) -> usize {
    let mut best = (0, f32::NEG_INFINITY);
    for (position, &x) in lane.iter().enumerate() {
        if x > best.1 {
            best = (position, x);
        }
    }
    best.0
}

/// The values whose flag is set. It stores each value, so that there is no branch to mispredict.
fn filter<'a>(values: impl Iterator<Item = &'a f32>, mask: &[bool]) -> Vec<f32> {
    let count = mask.iter().filter(|&&keep| keep).count();
    let (mut kept, mut len) = (vec![0.0; count + 1], 0);
    for (&value, &keep) in values.zip(mask) {
        kept[len] = value;
        len += usize::from(keep);
    }
    kept.truncate(count);
    kept
}
