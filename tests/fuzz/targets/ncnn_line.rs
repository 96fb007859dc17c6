//! Any line is refused, or is a layer that takes a window inside its input.
#![no_main]

use rankwise::{Error, ncnn, prelude::*};

const SHAPES: [&[usize]; 5] = [&[7], &[4, 5], &[2, 0, 3], &[3, 4, 5], &[2, 3, 2, 4]];

libfuzzer_sys::fuzz_target!(|line: &str| {
    let layer = match line.parse::<ncnn::Crop>() {
        Ok(layer) => layer,
        Err(error) => return check_message(&error),
    };
    // The line's own numbers double as a parameter blob, so that the fuzzer steers that too.
    let blob: Vec<i32> = line
        .rsplit([' ', ',', '='])
        .filter_map(|word| word.parse().ok())
        .collect();
    for extents in SHAPES {
        let len = extents.iter().product();
        let x = Tensor::<usize, DynRank>::from_vec((0..len).collect(), extents).unwrap();
        for result in [
            layer.apply(&x),
            layer.apply_reference(&x, &[2, 2]),
            layer.apply_param_blob(&x, &blob),
        ] {
            match result {
                Ok(view) => {
                    assert!(view.rank() == x.rank() && !view.is_empty());
                    assert!(view.iter().chain([&len]).is_sorted_by(|a, b| a < b));
                }
                Err(error) => check_message(&error),
            }
        }
    }
});

/// A message names the layer, and stays short however long the line is.
fn check_message(error: &Error) {
    let message = error.to_string();
    assert!(message.contains("ncnn::Crop"), "{message}");
    assert!(message.chars().count() < 200, "{message}");
}
