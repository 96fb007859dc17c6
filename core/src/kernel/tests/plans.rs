//! What the planner simplifies. A copy is right without it, so no other test would miss it.

use crate::kernel::{Path, Plan};
use std::format;

#[test]
fn equal_dense_layouts_are_one_run_in_any_order_of_axes() {
    for strides in [
        [12, 4, 1],
        [12, 1, 3],
        [4, 8, 1],
        [1, 8, 2],
        [3, 1, 6],
        [1, 2, 6],
    ] {
        let plan = Plan::new(4, &[2, 3, 4], &strides, &strides);
        assert_eq!(plan.as_run(), Some(96), "{strides:?}");
    }
}

#[test]
fn gaps_reversals_and_long_copies_are_not_short_runs() {
    for (extent, dst, src) in [
        (8, 2, 2),
        (8, 1, 2),
        (8, 1, -1),
        (8, -1, -1),
        (1 << 20, 1, 1),
    ] {
        let plan = Plan::new(4, &[extent], &[dst], &[src]);
        assert_eq!(plan.as_run(), None, "{extent} {dst} {src}");
    }
}

#[test]
fn a_plan_that_is_reused_shuffles_even_one_row_of_an_image() {
    let plan = format!("{:?}", Plan::new(1, &[640], &[1], &[3]));
    assert_eq!(plan.contains("Shuffle"), Path::current() == Path::Avx2);
}
