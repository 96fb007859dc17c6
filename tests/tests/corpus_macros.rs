//! NumPy's indexing and padding cases, through `t!` and `pad!` themselves. `generate/numpy.rs`
//! writes a test for each line of the corpus.
#![allow(clippy::type_complexity, reason = "each case spells out its shape")]

use rankwise::prelude::*;
use rankwise_tests::{compile::assert_each_line_is_refused, counting};
use std::path::Path;

fn input<S: Shape>(shape: S) -> Tensor<i64, S> {
    counting::<DynRank>(shape.extents())
        .try_into_shape()
        .unwrap()
}

/// A value that the macros cannot see.
fn opaque(value: i64) -> i64 {
    value
}

struct Expected {
    extents: &'static [usize],
    data: &'static [i64],
}

impl Expected {
    #[track_caller]
    fn check(&self, result: View<i64, DynRank>) {
        assert_eq!(result.extents(), self.extents);
        assert_eq!(result.to_vec(), self.data);
    }
}

include!(concat!(env!("OUT_DIR"), "/numpy_macros.rs"));

#[test]
fn static_refusals_are_compile_errors() {
    let program = Path::new(env!("OUT_DIR")).join("numpy_refusals.rs");
    assert_each_line_is_refused(
        Path::new(env!("CARGO_TARGET_TMPDIR")),
        "numpy_refusals",
        program,
    );
}
