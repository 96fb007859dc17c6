//! These need the model and ONNX Runtime. `.ci/models` fetches both, and runs them.

use super::{reference::Reference, *};

#[test]
fn a_padded_batch_agrees_with_onnx_runtime() {
    let long = "Rain fell on the harbour, and the boats stayed in until the evening. ".repeat(3);
    let sentences = [
        "A cat sleeps on the sofa.",
        "",
        "Où est la gare ? 東京",
        &long,
    ];
    let (tokenizer, model) = open(NAME.as_ref()).unwrap();
    let [ids, present] = tokenize(&tokenizer, &sentences).unwrap();
    assert!(!present.all(), "the batch has no padding");

    let folder =
        std::env::var_os("MODEL_FOLDER").expect("MODEL_FOLDER names the ONNX model's folder");
    let expected = Reference::open(folder.as_ref())
        .unwrap()
        .embed(&ids, &present)
        .unwrap();
    let difference = (model.embed(&ids, &present) - expected).map(f32::abs).max();
    assert!(difference <= 1e-5, "{difference}");
}
