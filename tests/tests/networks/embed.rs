//! The encoder of the example `embed`.

#[path = "../../../book/examples/embed/encoder.rs"]
mod encoder;
#[path = "../../../book/examples/embed/load.rs"]
mod load;
#[path = "../../../book/examples/embed/model.rs"]
mod model;

use crate::{assert_refused, recorded};
use rankwise::{prelude::*, safetensors::Archive};
use rankwise_tests::compile::Bug;

#[test]
fn a_padded_batch_agrees_with_numpy() {
    let path = recorded("encoder.safetensors");
    let file = Archive::open(&path).unwrap();
    let [ids, present]: [encoder::Tokens; 2] =
        ["ids", "present"].map(|name| file.get(name).unwrap().to_tensor().unwrap());
    let expected: Tensor<f64, shape![4, 12]> = file.get("embeddings").unwrap().to_tensor().unwrap();
    assert!(!present.all(), "the batch has no padding");

    let found = load::load::<12, 3>(&path).unwrap().embed(&ids, &present);
    let difference = (found.cast::<f64>() - expected).map(f64::abs).max();
    assert!(difference <= 1e-5, "{difference}");
}

const BUGS: [Bug; 5] = [
    // The batch and the sequence are swapped.
    (
        "b h s d -> b s (h d)",
        "b h s d -> s b (h d)",
        "Batch` lines up with the axis `Seq`",
    ),
    // A transpose is missing.
    (
        "&self.weight.transpose()",
        "&self.weight",
        "a matrix of In columns by one of Out rows",
    ),
    // The wrong weight is used.
    (
        "self.down.apply(&hidden)",
        "self.up.apply(&hidden)",
        "mismatched types",
    ),
    // The split gives the number of heads as the width of one.
    ("h = { H }", "d = { H }", "mismatched types"),
    // The mask hides queries, where it should hide keys.
    (
        "t![.., None, None, ..]",
        "t![.., None, .., None]",
        "`Key` lines up with the axis `Seq`",
    ),
];

#[test]
fn each_planted_bug_stops_cargo_check() {
    assert_refused("embed", &["encoder", "model"], &BUGS);
}
