//! Reads the `config.json` of a model.

use super::hub;
use serde::de::DeserializeOwned;
use std::path::Path;

pub fn read<T: DeserializeOwned>(model: &Path) -> Result<T, String> {
    let path = hub::find(model, "config.json")?;
    let failed = |error: &dyn std::error::Error| format!("cannot read {path:?}: {error}");
    let text = std::fs::read_to_string(&path).map_err(|error| failed(&error))?;
    // Some editors start a file with a byte order mark, which is not JSON.
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| failed(&error))
}
