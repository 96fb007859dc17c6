//! What the tests of rankwise share.

pub mod compile;

use proptest::test_runner::{Config, RngSeed};
use rankwise::IntoExtents;
use rankwise::prelude::*;

/// A tensor that holds 0, 1, 2 and so on in row-major order.
pub fn counting<S: Shape>(extents: impl IntoExtents<S>) -> Tensor<i64, S> {
    let mut next = 0..;
    Tensor::from_fn(extents, |_| next.next().expect("the range is endless"))
}

/// Settings for a property test with a fixed seed. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` in the
/// environment override them.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(0x7261_6e6b),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Runs `f` with the best kernels that the processor has, and again with the portable ones.
pub fn on_each_path(mut f: impl FnMut()) {
    f();
    rankwise::__private::with_portable_kernels(f);
}
