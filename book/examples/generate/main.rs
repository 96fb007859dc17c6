//! Continues a prompt with distilgpt2, and prints each token as it comes.
//!
//! `cargo run --release --features generate --example generate -- --weights i8 "The best way to"`

mod decoder;
#[path = "../common/hub.rs"]
mod hub;
mod load;
mod matrix;
mod model;
#[cfg(test)]
mod tests;

use clap::Parser;
use decoder::Tokens;
use matrix::Precision;
use std::{error::Error, io::Write, path::Path, path::PathBuf, process::ExitCode};
use tokenizers::Tokenizer;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;
type Gpt2 = model::Model<768, 12>;

const NAME: &str = "distilbert/distilgpt2";
/// The token between two texts.
const END: &str = "<|endoftext|>";

/// Continues a prompt with distilgpt2, always by the most likely token.
#[derive(Parser)]
struct Arguments {
    /// The start of the text.
    prompt: String,
    /// A folder with `model.safetensors` and `tokenizer.json`, or a name on the Hugging Face Hub.
    #[arg(long, default_value = NAME)]
    model: PathBuf,
    /// The type that the weights are kept in: f32, f16, bf16 or i8.
    #[arg(long, default_value = "f32", value_parser = precision)]
    weights: Precision,
    /// The most tokens to add.
    #[arg(long, default_value_t = 40)]
    tokens: usize,
}

fn precision(name: &str) -> Result<Precision> {
    match name {
        "f32" => Ok(Precision::F32),
        "f16" => Ok(Precision::F16),
        "bf16" => Ok(Precision::Bf16),
        "i8" => Ok(Precision::I8),
        _ => Err("expected f32, f16, bf16 or i8".into()),
    }
}

fn open(model: &Path, precision: Precision) -> Result<(Tokenizer, Gpt2)> {
    let path = hub::find(model, "tokenizer.json")?;
    let tokenizer =
        Tokenizer::from_file(&path).map_err(|error| format!("cannot read {path:?}: {error}"))?;
    Ok((
        tokenizer,
        load::load(&hub::find(model, "model.safetensors")?, precision)?,
    ))
}

/// Writes the prompt, and then up to `count` tokens.
fn generate(
    (tokenizer, model): &(Tokenizer, Gpt2),
    prompt: &str,
    count: usize,
    out: &mut impl Write,
) -> Result<()> {
    let end = tokenizer
        .token_to_id(END)
        .ok_or(format!("the tokenizer has no {END}"))?;
    let mut ids = tokenizer.encode(prompt, false)?.get_ids().to_vec();
    if ids.is_empty() {
        ids.push(end);
    }
    let (given, most) = (ids.len(), model.positions.extent(0));
    if given.saturating_add(count) > most {
        return Err(format!(
            "the prompt has {given} tokens, and with {count} more that is past the model's {most}"
        )
        .into());
    }
    write!(out, "{prompt}")?;
    // A character may take several tokens, which the stream holds back until it is whole.
    let (mut cache, mut stream) = (model.empty_cache(), tokenizer.decode_stream(false));
    for _ in 0..count {
        out.flush()?;
        let scores = model.step(&Tokens::from_fn([ids.len()], |[at]| ids[at]), &mut cache)?;
        let next = u32::try_from(scores.argmax())?;
        if next == end {
            break;
        }
        write!(out, "{}", stream.step(next)?.unwrap_or_default())?;
        ids = vec![next];
    }
    Ok(writeln!(out)?)
}

fn run(arguments: Arguments) -> Result<()> {
    let model = open(&arguments.model, arguments.weights)?;
    generate(
        &model,
        &arguments.prompt,
        arguments.tokens,
        &mut std::io::stdout(),
    )
}

fn main() -> ExitCode {
    let result = run(Arguments::parse()).inspect_err(|error| eprintln!("generate: {error}"));
    result.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
