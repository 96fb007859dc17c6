//! Reads the weights from a safetensors file. Each shape is checked here, once.

use super::matrix::{Matrix, Precision};
use super::model::{Layer, Linear, Model, Norm};
use rankwise::{prelude::*, safetensors::Archive};
use std::path::Path;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub fn load<const WIDTH: usize, const HEADS: usize>(
    path: &Path,
    precision: Precision,
) -> Result<Model<WIDTH, HEADS>> {
    let archive = Archive::open(path)?;
    // A file that was saved with the model's head has all the rest under this name.
    let has_head = archive.names().any(|name| name.starts_with("transformer."));
    let root = if has_head { "transformer." } else { "" };
    let file = Weights {
        archive,
        root,
        precision,
    };
    let is_present = |number: &usize| {
        file.archive
            .get(&format!("{root}h.{number}.ln_1.weight"))
            .is_ok()
    };
    // The first layer is read even if it is missing, for the error.
    let layers = [0].into_iter().chain((1..).take_while(is_present));
    Ok(Model {
        words: Matrix::new(file.tensor("wte.weight")?.view(), precision)?,
        positions: file.tensor("wpe.weight")?,
        layers: layers
            .map(|number| file.layer(&format!("h.{number}")))
            .collect::<Result<_>>()?,
        norm: file.norm("ln_f")?,
    })
}

struct Weights {
    archive: Archive<'static>,
    root: &'static str,
    precision: Precision,
}

impl Weights {
    fn tensor<S: Shape>(&self, name: &str) -> Result<Tensor<f32, S>> {
        Ok(self
            .archive
            .get(&format!("{}{name}", self.root))?
            .to_tensor()?)
    }

    /// `N` layers, whose outputs the file holds side by side. Each has `outputs` of them.
    fn linears<In: Dim, Out: Dim, const N: usize>(
        &self,
        prefix: &str,
        [inputs, outputs]: [usize; 2],
    ) -> Result<[Linear<In, Out>; N]> {
        let weight: Tensor2<f32> = self.tensor(&format!("{prefix}.weight"))?;
        let bias: Tensor1<f32> = self.tensor(&format!("{prefix}.bias"))?;
        let (found, expected) = (
            [weight.extent(0), weight.extent(1), bias.len()],
            [inputs, N * outputs, N * outputs],
        );
        if found != expected {
            return Err(format!("the weight and the bias of {prefix} have the extents {found:?}, and not {expected:?}").into());
        }
        let linear = |first: usize| -> Result<_> {
            let weight = weight
                .slice(t![.., first..+outputs])
                .transpose()
                .try_into_shape()?;
            Ok(Linear {
                weight: Matrix::new(weight, self.precision)?,
                bias: bias
                    .slice(t![first..+outputs])
                    .to_tensor()
                    .try_into_shape()?,
            })
        };
        let linears: Vec<_> = (0..N)
            .map(|number| linear(number * outputs))
            .collect::<Result<_>>()?;
        Ok(linears.try_into().ok().expect("there are `N` of them"))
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
        let [query, key, value] = self.linears(&format!("{prefix}.attn.c_attn"), [WIDTH, WIDTH])?;
        let [merge] = self.linears(&format!("{prefix}.attn.c_proj"), [WIDTH, WIDTH])?;
        let [up] = self.linears(&format!("{prefix}.mlp.c_fc"), [WIDTH, 4 * WIDTH])?;
        let [down] = self.linears(&format!("{prefix}.mlp.c_proj"), [4 * WIDTH, WIDTH])?;
        Ok(Layer {
            attention_norm: self.norm(&format!("{prefix}.ln_1"))?,
            query,
            key,
            value,
            merge,
            hidden_norm: self.norm(&format!("{prefix}.ln_2"))?,
            up,
            down,
        })
    }
}
