//! Times the network of the example `classify` beside ONNX Runtime, each on one thread.
//!
//! Its argument is a folder with the model's `model.safetensors`, and the `model.onnx` that
//! `resnet_onnx.py` makes of it. `ORT_DYLIB_PATH` names ONNX Runtime's shared library.

#[path = "../../../../book/examples/classify/layers.rs"]
mod layers;
#[path = "../../../../book/examples/classify/load.rs"]
mod load;
#[path = "../../../../book/examples/classify/model.rs"]
mod model;

use ort::{session::Session, value::TensorRef};
use rankwise::prelude::*;
use rankwise_product_benches::table::{format_ratio, print_heading, print_line};
use rankwise_product_benches::timing::{format_time, race};
use rankwise_product_benches::whole_numbers;
use std::{error::Error, hint::black_box, path::PathBuf, time::Duration};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(
        std::env::args_os()
            .nth(1)
            .ok_or("expected the model's folder")?,
    );
    let model = load::load::<64, 128, 256, 512>(&folder.join("model.safetensors"))?;
    let library = std::env::var_os("ORT_DYLIB_PATH")
        .ok_or("set ORT_DYLIB_PATH to ONNX Runtime's shared library")?;
    let environment = ort::init_from(library)?.build()?;
    let mut builder = Session::builder(&environment)?.with_intra_threads(1)?;
    let mut session = builder.commit_from_file(folder.join("model.onnx"))?;

    let image = whole_numbers::<shape![3, _, _]>([3, 224, 224]) / 2.0;
    let mut by_runtime = || -> Result<Tensor1<f32>, Box<dyn Error>> {
        let input = TensorRef::from_array_view(([1, 3, 224, 224], image.as_slice()))?;
        let outputs = session.run(ort::inputs! { "image" => input })?;
        Ok(outputs[0].try_extract_tensor()?.1.to_vec().into())
    };
    let difference = (layers::logits(&image, &model) - by_runtime()?).abs().max();
    let times = race(2, 8, Duration::from_millis(30), |contestant| {
        black_box(match contestant {
            0 => layers::logits(&image, &model),
            _ => by_runtime().expect("it has run on this input"),
        });
    });
    print_heading("Image", ["rankwise", "ONNX Runtime", "ratio", "difference"]);
    let ratio = format_ratio(Some(times[0] / times[1]));
    print_line(
        "224 × 224",
        [
            format_time(times[0]),
            format_time(times[1]),
            ratio,
            format!("{difference:.1e}"),
        ],
    );
    Ok(())
}
