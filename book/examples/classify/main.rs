//! Prints the five classes that ResNet-18 finds most likely for a photo.
//!
//! `cargo run --release --features classify --example classify -- PHOTO`

#[path = "../common/config.rs"]
mod config;
#[path = "../common/hub.rs"]
mod hub;
mod input;
mod layers;
mod load;
mod model;
#[path = "../common/photo.rs"]
mod photo;
#[cfg(test)]
mod tests;

use clap::Parser;
use rankwise::prelude::*;
use serde::Deserialize;
use std::collections::HashMap;
use std::io::Write;
use std::{error::Error, path::Path, path::PathBuf, process::ExitCode};

type ResNet18 = model::Model<64, 128, 256, 512>;

const NAME: &str = "timm/resnet18.a1_in1k";
/// timm's files do not name ImageNet's classes, and this model's do.
const IMAGENET_NAMES: &str = "microsoft/resnet-50";

/// Prints the five classes that ResNet-18 finds most likely for a photo.
#[derive(Parser)]
struct Arguments {
    /// A JPEG or a PNG of any size.
    photo: PathBuf,
    /// A folder with `model.safetensors` and `config.json`, or a name on the Hugging Face Hub.
    #[arg(long, default_value = NAME)]
    model: PathBuf,
    /// A folder or a name whose `config.json` names the classes in `id2label`. Without it, a model
    /// other than the default has only their numbers.
    #[arg(long)]
    names: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Config {
    pretrained_cfg: input::Preparation,
}

#[derive(Default, Deserialize)]
struct Names {
    id2label: HashMap<usize, String>,
}

fn open(model: &Path) -> Result<(input::Preparation, ResNet18), Box<dyn Error>> {
    let config: Config = config::read(model)?;
    let weights = load::load(&hub::find(model, "model.safetensors")?)?;
    Ok((config.pretrained_cfg, weights))
}

fn run(
    Arguments {
        photo,
        model,
        names,
    }: Arguments,
) -> Result<(), Box<dyn Error>> {
    let photo = photo::read(&photo).map_err(|error| format!("cannot read {photo:?}: {error}"))?;
    let (preparation, weights) = open(&model)?;
    let names = names.or_else(|| (model == Path::new(NAME)).then(|| IMAGENET_NAMES.into()));
    let names: Names = names
        .map(|names| config::read(&names))
        .transpose()?
        .unwrap_or_default();

    let logits = layers::logits(&preparation.apply(photo.view())?, &weights);
    let (chances, classes) = logits
        .softmax(Axis::<0>)
        .top_k(Axis::<0>, logits.len().min(5));
    for (chance, class) in chances.iter().zip(&classes) {
        let name = names.id2label.get(class).map_or("", String::as_str);
        writeln!(
            std::io::stdout(),
            "{:5.1}%  class {class:<4} {name}",
            100.0 * chance
        )?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let result = run(Arguments::parse()).inspect_err(|error| eprintln!("classify: {error}"));
    result.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
