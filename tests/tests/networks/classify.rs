//! The ResNet of the example `classify`.

#[path = "../../../book/examples/classify/layers.rs"]
mod layers;
#[path = "../../../book/examples/classify/load.rs"]
mod load;
#[path = "../../../book/examples/classify/model.rs"]
mod model;

use crate::{assert_refused, recorded};
use rankwise::{prelude::*, safetensors::Archive};
use rankwise_tests::compile::Bug;

axis_names!(H, W);

#[test]
fn images_of_any_size_agree_with_numpy() {
    let path = recorded("classifier.safetensors");
    let (file, model) = (
        Archive::open(&path).unwrap(),
        load::load::<4, 6, 9, 10>(&path).unwrap(),
    );
    for (height, width) in [(64, 64), (75, 130), (1, 2)] {
        let image = Tensor::<f32, shape![3, dyn H, dyn W]>::from_fn(
            [3, height, width],
            |[channel, y, x]| {
                f32::from((y * (channel + 1) + x * x / 97 + 60 * channel) as u8) / 256.0
            },
        );
        let expected = file.get(&format!("logits {height} {width}")).unwrap();
        let expected: Tensor1<f64> = expected.to_tensor().unwrap();
        let difference = (layers::logits(&image, &model).cast::<f64>() - expected)
            .abs()
            .max();
        assert!(difference <= 1e-5, "{height} by {width}: {difference}");
    }
}

#[test]
fn other_channels_are_refused_when_the_file_is_read() {
    let error = load::load::<4, 6, 8, 10>(&recorded("classifier.safetensors"))
        .err()
        .unwrap();
    assert!(error.to_string().contains("layer3.0"), "{error}");
}

const BUGS: [Bug; 5] = [
    // The padding is too narrow for the filters.
    ("pad![0, 3, 3]", "pad![0, 2, 3]", "mismatched types"),
    // A convolution that should keep the size is padded on one side only.
    (
        "let padded = x.pad(pad![0, 1, 1], ZEROS)",
        "let padded = x.pad(pad![0, 1, (1, 0)], ZEROS)",
        "mismatched types",
    ),
    // The stride is missing on one axis.
    (
        "windows![_, 7;2, 7;2]",
        "windows![_, 7;2, 7]",
        "mismatched types",
    ),
    // The shortcut has another stride than the path beside it.
    (
        "t![.., ::2, ::2, None, None]",
        "t![.., ::2, :, None, None]",
        "extent",
    ),
    // The pooling's windows are too small for its padding.
    (
        "padded.sliding_windows(windows![_, 3;2, 3;2])",
        "padded.sliding_windows(windows![_, 2;2, 3;2])",
        "mismatched types",
    ),
];

#[test]
fn each_planted_bug_stops_cargo_check() {
    assert_refused("classify", &["layers", "model"], &BUGS);
}
