//! What the tests of rankwise share.

pub mod compile;

#[cfg(feature = "soundness")]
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
#[cfg(feature = "soundness")]
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(0x7261_6e6b),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Runs `f` with each instruction set that the processor has, and with the portable kernels.
pub fn on_each_path(mut f: impl FnMut()) {
    rankwise::__private::Isa::all().for_each(|isa| isa.force(&mut f));
}
