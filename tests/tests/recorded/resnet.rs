//! The input of microsoft/resnet-50, as its `preprocessor_config.json` describes it.

use crate::{distances, noise, recorded};
use rankwise::{Filter, npz::Archive, prelude::*};
use serde_json::Value;

fn preprocess(
    photo: View<u8, shape![_, _, 3]>,
    config: &Value,
) -> Tensor<f32, shape![3, 224, 224]> {
    assert_eq!(config["size"], 224);
    assert_eq!(config["resample"], 3, "Pillow's number for bicubic");
    let [mean, deviation] = ["image_mean", "image_std"].map(|key| {
        Tensor::from_fn(shape![3, 1, 1], |[c, _, _]| {
            config[key][c].as_f64().unwrap() as f32
        })
    });
    let short = (224.0 / config["crop_pct"].as_f64().unwrap()) as usize;
    let (height, width, _) = photo.shape();
    let [height, width] = [height, width].map(|side| side * short / height.min(width));
    let scaled = photo.resize(size![height, width, _], Filter::Bicubic);
    let planes = scaled
        .center_crop(size![224, 224, _])
        .permute(axes![2, 0, 1]);
    zip((planes, mean, deviation))
        .map(|(x, mean, deviation)| (f32::from(x) / 255.0 - mean) / deviation)
}

#[test]
fn resize_crop_and_normalize_give_the_values_of_pillow_and_numpy() {
    let config = std::fs::read_to_string(recorded("resnet-50.json")).unwrap();
    let config: Value = serde_json::from_str(&config).unwrap();
    let mut archive = Archive::open(recorded("resnet-50.npz")).unwrap();
    for (height, width) in [(480, 640), (501, 333), (100, 150)] {
        let expected: Tensor3<f32> = archive.load(&format!("{height} {width}")).unwrap();
        let input = preprocess(noise([height, width, 3]).view(), &config);
        let distances = distances(&input.slice(t![:, ::6, 1::6]).to_vec(), expected.as_slice());

        // A pixel may be one level off, but only a few are.
        let level = 1.0 / 255.0 / 0.224;
        assert!(distances.iter().all(|&distance| distance < level + 1e-5));
        let off = distances
            .iter()
            .filter(|&&distance| distance > 1e-5)
            .count();
        assert!(
            off * 50 < distances.len(),
            "{off} differ at {height}x{width}"
        );
    }
}
