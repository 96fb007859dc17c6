//! The encoder of the example `embed` agrees with NumPy, and the compiler refuses bugs planted in it.

#[path = "../../book/examples/embed/encoder.rs"]
mod encoder;
#[path = "../../book/examples/embed/load.rs"]
mod load;
#[path = "../../book/examples/embed/model.rs"]
mod model;

use rankwise::{prelude::*, safetensors::Archive};
use rankwise_tests::compile::diagnostics;
use std::{fs, path::Path};

const ENCODER: &str = include_str!("../../book/examples/embed/encoder.rs");
const MODEL: &str = include_str!("../../book/examples/embed/model.rs");

#[test]
fn a_padded_batch_agrees_with_numpy() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("recorded/encoder.safetensors");
    let file = Archive::open(&path).unwrap();
    let [ids, present]: [encoder::Tokens; 2] =
        ["ids", "present"].map(|name| file.get(name).unwrap().to_tensor().unwrap());
    let expected: Tensor<f64, shape![4, 12]> = file.get("embeddings").unwrap().to_tensor().unwrap();
    assert!(!present.all(), "the batch has no padding");

    let found = load::load::<12, 3>(&path).unwrap().embed(&ids, &present);
    let difference = (found.cast::<f64>() - expected).map(f64::abs).max();
    assert!(difference <= 1e-5, "{difference}");
}

/// A bug: what is right, what replaces it, and what the compiler must then say.
type Bug = (&'static str, &'static str, &'static str);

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
        "the extents `Out` and `In` agree",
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
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let planted = BUGS.map(|(right, wrong, _)| {
        assert_eq!(ENCODER.matches(right).count(), 1, "{right}");
        ENCODER.replace(right, wrong)
    });
    // The encoder as it stands comes last. It is the twin of all five.
    let encoders = planted.iter().map(String::as_str).chain([ENCODER]);
    let programs = Vec::from_iter(encoders.enumerate().map(|(number, encoder)| {
        let path = scratch.join(format!("planted_{number}.rs"));
        let program =
            format!("mod encoder {{ {encoder} }}\nmod model {{ {MODEL} }}\nfn main() {{}}");
        fs::write(&path, program).unwrap();
        path
    }));
    let said = diagnostics(scratch, "planted", "check", &programs);
    let errors = |number| {
        said.iter()
            .filter(move |d| d.is_error && d.program == number)
    };
    for (number, (_, wrong, sentence)) in BUGS.into_iter().enumerate() {
        let error = errors(number)
            .next()
            .unwrap_or_else(|| panic!("`{wrong}` compiles"));
        assert!(error.text.contains(sentence), "{wrong}: {}", error.text);
        assert!(error.line.is_some(), "{wrong}: {}", error.text);
    }
    assert_eq!(errors(BUGS.len()).map(|error| &error.text).next(), None);
}
