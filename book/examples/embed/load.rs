//! Reads the weights from a safetensors file. Each shape is checked here, once.

use super::model::{Layer, Linear, Model, Norm};
use rankwise::{file::FileError, prelude::*, safetensors::Archive};
use std::path::Path;

type Result<T> = std::result::Result<T, FileError>;

pub fn load<const WIDTH: usize, const HEADS: usize>(path: &Path) -> Result<Model<WIDTH, HEADS>> {
    let file = Weights(Archive::open(path)?);
    let prefixes = (0..).map(|number| format!("encoder.layer.{number}"));
    let layers = prefixes.take_while(|prefix| file.0.names().any(|name| name.starts_with(prefix)));
    Ok(Model {
        words: file.tensor("embeddings.word_embeddings.weight")?,
        positions: file.tensor("embeddings.position_embeddings.weight")?,
        segments: file.tensor("embeddings.token_type_embeddings.weight")?,
        norm: file.norm("embeddings.LayerNorm")?,
        layers: layers
            .map(|prefix| file.layer(&prefix))
            .collect::<Result<_>>()?,
    })
}

struct Weights(Archive<'static>);

impl Weights {
    fn tensor<S: Shape>(&self, name: &str) -> Result<Tensor<f32, S>> {
        self.0.get(name)?.to_tensor()
    }

    fn linear<In: Dim, Out: Dim>(&self, prefix: &str) -> Result<Linear<In, Out>> {
        Ok(Linear {
            weight: self.tensor(&format!("{prefix}.weight"))?,
            bias: self.tensor(&format!("{prefix}.bias"))?,
        })
    }

    fn norm<const WIDTH: usize>(&self, prefix: &str) -> Result<Norm<WIDTH>> {
        Ok(Norm {
            scale: self.tensor(&format!("{prefix}.weight"))?,
            bias: self.tensor(&format!("{prefix}.bias"))?,
        })
    }

    fn layer<const WIDTH: usize, const HEADS: usize>(
        &self,
        prefix: &str,
    ) -> Result<Layer<WIDTH, HEADS>> {
        Ok(Layer {
            query: self.linear(&format!("{prefix}.attention.self.query"))?,
            key: self.linear(&format!("{prefix}.attention.self.key"))?,
            value: self.linear(&format!("{prefix}.attention.self.value"))?,
            merge: self.linear(&format!("{prefix}.attention.output.dense"))?,
            attention_norm: self.norm(&format!("{prefix}.attention.output.LayerNorm"))?,
            up: self.linear(&format!("{prefix}.intermediate.dense"))?,
            down: self.linear(&format!("{prefix}.output.dense"))?,
            output_norm: self.norm(&format!("{prefix}.output.LayerNorm"))?,
        })
    }
}
