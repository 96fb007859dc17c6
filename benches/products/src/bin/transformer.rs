//! Times the encoder of the example `embed` beside ONNX Runtime, each on one thread.
//!
//! Its argument is a folder with the model's `model.safetensors` and `onnx/model.onnx`, and
//! `ORT_DYLIB_PATH` names ONNX Runtime's shared library.

#[path = "../../../../book/examples/embed/encoder.rs"]
mod encoder;
#[path = "../../../../book/examples/embed/load.rs"]
mod load;
#[path = "../../../../book/examples/embed/model.rs"]
mod model;
#[path = "../../../../book/examples/embed/reference.rs"]
mod reference;

use encoder::Tokens;
use rankwise_product_benches::table::{format_ratio, print_heading, print_line};
use rankwise_product_benches::timing::{format_time, race};
use std::{error::Error, hint::black_box, path::PathBuf, time::Duration};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(
        std::env::args_os()
            .nth(1)
            .ok_or("expected the model's folder")?,
    );
    let model = load::load::<384, 12>(&folder.join("model.safetensors"))?;
    let mut reference = reference::Reference::open(&folder)?;

    print_heading(
        "sentences × tokens",
        ["rankwise", "ONNX Runtime", "ratio", "difference"],
    );
    for [sentences, tokens] in [[8, 128], [1, 16], [32, 24], [1, 256]] {
        let ids = Tokens::from_fn([sentences, tokens], |[row, at]| {
            (1000 + 997 * row + 31 * at) as i64 % 30_000
        });
        // Each sentence has one more token of padding than the one before.
        let present = Tokens::from_fn([sentences, tokens], |[row, at]| {
            (at < tokens - row % 8).into()
        });
        let difference = model.embed(&ids, &present) - reference.embed(&ids, &present)?;
        let times = race(2, 8, Duration::from_millis(30), |contestant| {
            black_box(match contestant {
                0 => model.embed(&ids, &present),
                _ => reference
                    .embed(&ids, &present)
                    .expect("it has run on this input"),
            });
        });
        print_line(
            &format!("{sentences} × {tokens}"),
            [
                format_time(times[0]),
                format_time(times[1]),
                format_ratio(Some(times[0] / times[1])),
                format!("{:.1e}", difference.map(f32::abs).max()),
            ],
        );
    }
    Ok(())
}
