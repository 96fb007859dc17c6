//! Compares sentences with Xenova/all-MiniLM-L6-v2, which ONNX Runtime runs on our own buffers.
//!
//! `cargo run --release --features onnxruntime --example onnx_runtime -- FOLDER SENTENCE...`
//!
//! `FOLDER` has the model's `tokenizer.json` and `onnx/model.onnx`. `ORT_DYLIB_PATH` names ONNX
//! Runtime's shared library. The guide's recipes say how to get both.

#[cfg(test)]
mod tests;

use ort::session::{Session, SessionOutputs};
use rankwise::prelude::*;
use std::{error::Error, path::Path, process::ExitCode};
use tokenizers::{Encoding, PaddingParams, Tokenizer};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

// ANCHOR: recipe
axis_names!(Batch, Seq);
type Tokens = Tensor<i64, shape![Batch: _, Seq: _]>;
type States<'a> = View<'a, f32, shape![Batch: _, Seq: _, 384]>;
type Vectors = Tensor<f32, shape![Batch: _, 384]>;

fn lend(tokens: &Tokens) -> Result<ort::value::TensorRef<'_, i64>> {
    let parts = (tokens.extents().to_vec(), tokens.as_slice());
    Ok(ort::value::TensorRef::from_array_view(parts)?)
}

fn states<'a>(outputs: &'a SessionOutputs) -> Result<States<'a>> {
    let output = outputs
        .get("last_hidden_state")
        .ok_or("the model has no `last_hidden_state`")?;
    let (extents, elements) = output.try_extract_tensor()?;
    Ok(View::from_slice(elements, &extents[..])?)
}

fn embed(session: &mut Session, ids: &Tokens, mask: &Tokens) -> Result<Vectors> {
    let segments = Tokens::zeros(ids.shape());
    let outputs = session.run(ort::inputs! {
        "input_ids" => lend(ids)?,
        "attention_mask" => lend(mask)?,
        "token_type_ids" => lend(&segments)?,
    })?;
    let weights = mask.insert_axis(Axis::<-1>).cast::<f32>();
    let sums = (states(&outputs)? * &weights).sum_axis(Seq);
    let squares = (&sums * &sums).sum_axis(Keep(Axis::<-1>));
    Ok(sums / squares.map(f32::sqrt))
}
// ANCHOR_END: recipe

/// The ids of each sentence, padded to the longest, and a mask that is 0 on that padding.
fn tokenize(tokenizer: &Tokenizer, sentences: &[&str]) -> Result<(Tokens, Tokens)> {
    let rows = tokenizer.encode_batch(sentences.to_vec(), true)?;
    let extents = [rows.len(), rows.first().map_or(0, Encoding::len)];
    let ids = Tokens::from_fn(extents, |[row, at]| rows[row].get_ids()[at].into());
    let mask = Tokens::from_fn(extents, |[row, at]| {
        rows[row].get_attention_mask()[at].into()
    });
    Ok((ids, mask))
}

fn load(folder: &Path) -> Result<(Tokenizer, Session)> {
    let library = std::env::var_os("ORT_DYLIB_PATH")
        .ok_or("set ORT_DYLIB_PATH to ONNX Runtime's shared library")?;
    let environment = ort::init_from(library)?.build()?;
    let path = folder.join("tokenizer.json");
    let mut tokenizer =
        Tokenizer::from_file(&path).map_err(|error| format!("cannot read {path:?}: {error}"))?;
    tokenizer.with_padding(Some(PaddingParams::default()));
    let session =
        Session::builder(&environment)?.commit_from_file(folder.join("onnx/model.onnx"))?;
    Ok((tokenizer, session))
}

fn run() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let [folder, sentences @ ..] = &arguments[..] else {
        return Err("expected the model's folder, and then sentences".into());
    };
    let first = sentences
        .first()
        .ok_or("expected sentences after the model's folder")?;
    let (tokenizer, mut session) = load(Path::new(folder))?;
    let (ids, mask) = tokenize(&tokenizer, sentences)?;
    let vectors = embed(&mut session, &ids, &mask)?;
    let similarities = (&vectors * vectors.slice(t![0])).sum_axis(Axis::<-1>);
    println!("cosine similarity to {first:?}:");
    for (similarity, sentence) in similarities.iter().zip(sentences) {
        println!("{similarity:6.3}  {sentence}");
    }
    Ok(())
}

fn main() -> ExitCode {
    let result = run().inspect_err(|error| eprintln!("onnx_runtime: {error}"));
    result.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
