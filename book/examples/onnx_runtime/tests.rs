//! These need the model and the runtime. `.ci/models` fetches both, and runs them.

use super::*;
use std::path::PathBuf;

const SENTENCES: [&str; 3] = [
    "A cat sleeps on the sofa.",
    "The kitten naps on a couch, in the afternoon sun.",
    "Rates rose.",
];

fn model() -> (Tokenizer, Session) {
    let folder = std::env::var_os("MODEL_FOLDER").expect("MODEL_FOLDER names the model's folder");
    load(&PathBuf::from(folder)).unwrap()
}

#[test]
fn neither_the_input_nor_the_output_is_copied() {
    let (tokenizer, mut session) = model();
    let (ids, mask) = tokenize(&tokenizer, &SENTENCES).unwrap();
    let (input, segments) = (lend(&ids).unwrap(), Tokens::zeros(ids.shape()));
    assert_eq!(input.data_ptr().cast(), ids.as_ptr());
    let inputs = ort::inputs! {
        "input_ids" => input,
        "attention_mask" => lend(&mask).unwrap(),
        "token_type_ids" => lend(&segments).unwrap(),
    };
    let outputs = session.run(inputs).unwrap();
    let states = states(&outputs).unwrap();
    assert_eq!(states.extents(), [3, ids.extent(Seq), 384]);
    let output = outputs[0]
        .view()
        .downcast::<ort::value::TensorValueType<f32>>()
        .unwrap();
    assert_eq!(output.data_ptr().cast(), states.as_ptr());
}

#[test]
fn the_vectors_are_those_of_python() {
    // The first four values for each sentence alone, from the Python packages tokenizers and
    // onnxruntime, with NumPy's mean over the tokens scaled to a length of 1.
    let expected: [[f32; 4]; 3] = [
        [0.16455, -0.06971, -0.05011, 0.05122],
        [0.05942, 0.02695, 0.01177, 0.08007],
        [-0.01868, -0.00667, -0.02316, 0.03894],
    ];
    let (tokenizer, mut session) = model();
    let (ids, mask) = tokenize(&tokenizer, &SENTENCES).unwrap();
    let vectors = embed(&mut session, &ids, &mask).unwrap();
    let errors = (vectors.slice(t![.., ..4]) - Tensor::from(expected)).map(f32::abs);
    assert!(errors.max() < 1e-4, "{errors}");
}
