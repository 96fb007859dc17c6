//! Finds the files of a model, in a folder or on the Hugging Face Hub.

use std::path::{Path, PathBuf};

/// The path of `file`. `model` is a folder, or else a name such as `distilbert/distilgpt2`, whose
/// files are downloaded into the Hub's usual cache.
pub fn find(model: &Path, file: &str) -> Result<PathBuf, String> {
    if model.is_dir() {
        return Ok(model.join(file));
    }
    // A mistyped folder must not be sent to the Hub as a name, if that can be told.
    let is_word =
        |part: &str| part.starts_with(char::is_alphanumeric) && !part.contains(['/', '\\', ':']);
    let parts = model.to_str().and_then(|name| name.split_once('/'));
    let Some((owner, name)) = parts
        .filter(|&(owner, name)| is_word(owner) && is_word(name) && !Path::new(owner).exists())
    else {
        return Err(format!("there is no folder {model:?}"));
    };
    let client = hf_hub::HFClientSync::new().map_err(|error| error.to_string())?;
    let path = client
        .model(owner, name)
        .download_file()
        .filename(file)
        .send();
    path.map_err(|error| {
        format!("{model:?} is not a folder, and its {file} cannot be downloaded: {error}")
    })
}
