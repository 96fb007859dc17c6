//! These download the model. `.ci/models` runs them.

use super::*;
use rankwise::prelude::*;
use serde_json::Value;

#[test]
fn the_real_model_agrees_with_numpy_in_each_precision() {
    let recorded: Value =
        serde_json::from_str(include_str!("../../../tests/recorded/distilgpt2.json")).unwrap();
    let prompt = recorded["prompt"].as_str().unwrap();
    for precision in [
        Precision::F32,
        Precision::F16,
        Precision::Bf16,
        Precision::I8,
    ] {
        let (expected, model) = (
            &recorded[format!("{precision:?}")],
            open(NAME.as_ref(), precision).unwrap(),
        );

        let ids = model.0.encode(prompt, false).unwrap().get_ids().to_vec();
        let ids = Tokens::from_fn([ids.len()], |[at]| ids[at]);
        let scores = model.1.step(&ids, &mut model.1.empty_cache()).unwrap();
        let logits: Vec<f32> = serde_json::from_value(expected["logits"].clone()).unwrap();
        let difference = (scores.slice(t![::2000]) - Tensor::from(logits))
            .abs()
            .max();
        assert!(difference <= 1e-3, "{precision:?}: {difference}");

        let mut text = Vec::new();
        generate(&model, prompt, 8, &mut text).unwrap();
        let continued = expected["text"].as_str().unwrap();
        assert_eq!(str::from_utf8(&text).unwrap(), format!("{continued}\n"));

        let error = generate(&model, prompt, 1020, &mut text)
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("7 tokens") && error.contains("1024"),
            "{error}"
        );
    }
}
