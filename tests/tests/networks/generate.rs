//! The GPT-2 of the example `generate`.

#[path = "../../../book/examples/generate/decoder.rs"]
mod decoder;
#[path = "../../../book/examples/generate/load.rs"]
mod load;
#[path = "../../../book/examples/generate/matrix.rs"]
mod matrix;
#[path = "../../../book/examples/generate/model.rs"]
mod model;

use crate::{assert_refused, recorded};
use matrix::Precision;
use rankwise::{prelude::*, safetensors::Archive};
use rankwise_tests::compile::Bug;

#[test]
fn steps_with_a_cache_agree_with_numpy_on_the_whole_text() {
    let path = recorded("decoder.safetensors");
    let file = Archive::open(&path).unwrap();
    let ids: Tensor1<u32> = file.get("ids").unwrap().to_tensor().unwrap();
    for precision in [
        Precision::F32,
        Precision::F16,
        Precision::Bf16,
        Precision::I8,
    ] {
        let expected: Tensor2<f64> = file
            .get(&format!("{precision:?}"))
            .unwrap()
            .to_tensor()
            .unwrap();
        let model = load::load::<16, 2>(&path, precision).unwrap();
        let mut cache = model.empty_cache();
        for (first, end) in [(0, 5), (5, 6), (6, 8), (8, 9)] {
            let new = ids.slice(t![first..end]).to_tensor().into_shape();
            let found = model.step(&new, &mut cache).unwrap().cast::<f64>();
            let difference = (found - expected.slice(t![end - 1])).abs().max();
            assert!(
                difference <= 1e-4,
                "{precision:?} after {end}: {difference}"
            );
        }
        let error = model.step(&Tensor::zeros([1]), &mut cache).unwrap_err();
        assert!(error.to_string().contains("whose extent is 9"), "{error}");
    }
}

const BUGS: [Bug; 4] = [
    // The mask leaves out the past.
    (
        "keys.dim(Key)",
        "x.dim(Seq)",
        "P + S on the left and S on the right",
    ),
    // The new values are not added to the cache.
    (
        "concat(Key, (&past[1], v.rename(Seq, Key)))",
        "past[1].clone()",
        "P + S columns by one of P rows",
    ),
    // The cache drops its oldest key, but not that key's value.
    (
        "(&past[0], k.",
        "(past[0].slice(t![.., 1:]), k.",
        "P + S - 1 columns",
    ),
    // The longer cache is taken for the old one.
    ("keys.rebind(Key)", "keys", "mismatched types"),
];

#[test]
fn each_planted_bug_stops_cargo_check() {
    assert_refused("generate", &["decoder", "matrix", "model"], &BUGS);
}
