//! These download the model. `.ci/models` runs them.

use super::*;
use rankwise::safetensors::Archive;

/// The photo that `tests/recorded/record_classifier.py` makes.
fn stripes(height: usize, width: usize) -> photo::Photo {
    photo::Photo::from_fn([height, width, 3], |[y, x, channel]| {
        (y * (channel + 1) + x * x / 97 + 60 * channel) as u8
    })
}

#[test]
fn the_real_model_agrees_with_numpy() {
    let recorded = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../tests/recorded/resnet18.safetensors"
    );
    let recorded = Archive::open(recorded).unwrap();
    let distance = |found: Tensor1<f32>, name: &str| {
        let expected: Tensor1<f64> = recorded.get(name).unwrap().to_tensor().unwrap();
        (found.cast::<f64>() - expected).abs().max()
    };
    let (preparation, model) = open(NAME.as_ref()).unwrap();

    let input = stripes(224, 224).permute(axes![2, 0, 1]).cast::<f32>() / 256.0;
    let exact = distance(layers::logits(&input, &model), "input");
    assert!(exact <= 1e-4, "{exact}");

    // A few pixels are one level off Pillow's.
    let input = preparation.apply(stripes(600, 450).view()).unwrap();
    let scaled = distance(layers::logits(&input, &model), "photo");
    assert!(scaled <= 0.02, "{scaled}");

    for (height, width) in [(1, 1), (1, 50_000), (3000, 2)] {
        let input = preparation.apply(stripes(height, width).view()).unwrap();
        assert_eq!(input.extents(), [3, 224, 224]);
    }
}

#[test]
fn the_classes_have_names() {
    let names: Names = config::read(IMAGENET_NAMES.as_ref()).unwrap();
    assert_eq!(names.id2label.len(), 1000);
    assert!(names.id2label[&1].starts_with("goldfish"));
}

#[test]
fn a_missing_folder_is_not_taken_for_a_name() {
    for folder in ["./no/such", "nowhere", "/no/such", "examples/none"] {
        let error = hub::find(folder.as_ref(), "config.json").unwrap_err();
        assert_eq!(error, format!("there is no folder {folder:?}"));
    }
}
