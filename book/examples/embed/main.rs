//! Prints how alike some sentences are, by the model sentence-transformers/all-MiniLM-L6-v2.
//!
//! `cargo run --release --features embed --example embed -- [--model FOLDER] SENTENCE...`
//!
//! `FOLDER` has the model's `model.safetensors` and `tokenizer.json`. Without it, they are
//! downloaded from the Hugging Face Hub into its usual cache.

mod encoder;
#[path = "../common/hub.rs"]
mod hub;
mod load;
mod model;
#[cfg(all(test, feature = "onnxruntime"))]
mod reference;
#[cfg(all(test, feature = "onnxruntime"))]
mod tests;

use encoder::Tokens;
use rankwise::prelude::*;
use std::{error::Error, path::Path, process::ExitCode};
use tokenizers::{Encoding, PaddingParams, Tokenizer, TruncationParams};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;
type MiniLm = model::Model<384, 12>;

const NAME: &str = "sentence-transformers/all-MiniLM-L6-v2";
/// The model was trained on no more tokens than this, so longer sentences are cut.
const MOST_TOKENS: usize = 256;

fn open(model: &Path) -> Result<(Tokenizer, MiniLm)> {
    let path = hub::find(model, "tokenizer.json")?;
    let mut tokenizer =
        Tokenizer::from_file(&path).map_err(|error| format!("cannot read {path:?}: {error}"))?;
    tokenizer.with_padding(Some(PaddingParams::default()));
    tokenizer.with_truncation(Some(TruncationParams {
        max_length: MOST_TOKENS,
        ..TruncationParams::default()
    }))?;
    Ok((
        tokenizer,
        load::load(&hub::find(model, "model.safetensors")?)?,
    ))
}

/// The ids of each sentence, padded to the longest, and a mask that is 0 on that padding.
fn tokenize(tokenizer: &Tokenizer, sentences: &[&str]) -> Result<[Tokens; 2]> {
    let rows = tokenizer.encode_batch(sentences.to_vec(), true)?;
    let extents = [rows.len(), rows.first().map_or(0, Encoding::len)];
    let fields = [Encoding::get_ids, Encoding::get_attention_mask];
    Ok(fields.map(|field| Tokens::from_fn(extents, |[row, at]| field(&rows[row])[at].into())))
}

fn run() -> Result<()> {
    let arguments = std::env::args_os()
        .skip(1)
        .map(|argument| argument.into_string());
    let arguments: std::result::Result<Vec<_>, _> = arguments.collect();
    let arguments = arguments.map_err(|argument| format!("{argument:?} is not UTF-8"))?;
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let (folder, sentences) = match &arguments[..] {
        ["--model", folder, sentences @ ..] => (*folder, sentences),
        sentences => (NAME, sentences),
    };
    if sentences.len() < 2 || sentences[0].starts_with("--") {
        return Err(
            "expected two or more sentences, after `--model FOLDER` if you have one".into(),
        );
    }
    let (tokenizer, model) = open(folder.as_ref())?;
    let [ids, present] = tokenize(&tokenizer, sentences)?;
    let vectors = model.embed(&ids, &present);
    let similarities = einsum!(vectors, vectors, "a w, b w -> a b");
    println!("cosine similarity of each pair:");
    for (row, sentence) in similarities.axis_iter(0).zip(sentences) {
        let cells: String = row.iter().map(|cell| format!("{cell:6.3} ")).collect();
        println!("{cells} {sentence}");
    }
    Ok(())
}

fn main() -> ExitCode {
    let result = run().inspect_err(|error| eprintln!("embed: {error}"));
    result.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
