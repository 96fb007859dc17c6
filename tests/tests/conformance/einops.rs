//! The einops family, through the macros. `generate/einops.rs` writes the calls.

use crate::case::{Case, Listed, Verdict};
use rankwise::{Error, prelude::*};
use rankwise_tests::compile::{Diagnostic, diagnostics};
use std::{path::Path, sync::LazyLock};

type Outcome = Result<Tensor<f64, DynRank>, Error>;

/// The calls for one case.
struct Compiled {
    json: &'static str,
    /// The line of the program of refusals that holds this case.
    refusal: Option<usize>,
    /// It gives nothing if the macro refuses the pattern on any shape.
    run: fn(View<f64, DynRank>) -> Vec<Outcome>,
}

const CASES: &[Compiled] = include!(concat!(env!("OUT_DIR"), "/einops_calls.rs"));

static REFUSALS: LazyLock<Vec<Diagnostic>> = LazyLock::new(|| {
    let program = Path::new(env!("OUT_DIR")).join("einops_refusals.rs");
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    diagnostics(scratch, "einops_refusals", "check", &[program])
});

/// A value that the macros cannot see.
fn opaque(value: i64) -> i64 {
    value
}

fn typed<S: Shape>(x: View<f64, DynRank>) -> View<f64, S> {
    x.try_into_shape().expect("the input has this shape")
}

fn erased<S: Shape>(result: Result<Tensor<f64, S>, Error>) -> Outcome {
    result.map(Tensor::into_dyn)
}

pub fn check(case: &Case) -> Verdict {
    let json = case.to_string();
    let compiled = CASES.iter().find(|compiled| compiled.json == json);
    let compiled = compiled.ok_or("the test was built for another corpus: run it through cargo")?;
    let outcomes = (compiled.run)(case.input().view());
    if outcomes.is_empty() && case.get("out").is_some() {
        return Err("the macro refuses the pattern".into());
    }
    // A test that is built for another target cannot start the compiler.
    if let Some(line) = compiled.refusal.filter(|_| cfg!(feature = "host")) {
        let is_here = |error: &&Diagnostic| error.is_error && error.line == Some(line);
        // As with the methods, the lack of an element for `min` or `max` is found at run time.
        let lacks_element = matches!(outcomes[..], [Err(Error::EmptyAxis { .. })]);
        match REFUSALS.iter().filter(is_here).count() {
            1 => {}
            0 if lacks_element => {}
            count => return Err(format!("{count} compile errors on the static shape")),
        }
    }
    let tolerance = if case["reduction"] == "mean" {
        1e-12
    } else {
        0.0
    };
    outcomes.into_iter().try_for_each(|outcome| {
        case.expect(
            "out",
            Listed::<f64>::read,
            outcome.map(|found| Within(tolerance, Listed::of(found))),
        )
    })
}

/// A tensor with a relative tolerance. NaN equals NaN, and the two zeros differ.
#[derive(Debug)]
struct Within(f64, Listed<f64>);

impl PartialEq<Listed<f64>> for Within {
    fn eq(&self, expected: &Listed<f64>) -> bool {
        let Self(tolerance, found) = self;
        let is_close = |(x, y): (&f64, &f64)| {
            let same_sign = x.is_sign_negative() == y.is_sign_negative();
            (same_sign && (x - y).abs() <= tolerance * y.abs()) || (x.is_nan() && y.is_nan())
        };
        found.extents == expected.extents && found.data.iter().zip(&expected.data).all(is_close)
    }
}
