//! Reads the weights from a safetensors file of timm or torchvision. Each shape is checked here, once.

use super::model::{Block, Conv, Model, Stage};
use rankwise::{prelude::*, safetensors::Archive};
use std::path::Path;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// What PyTorch's batch normalization adds to a variance.
const EPSILON: f32 = 1e-5;

pub fn load<const A: usize, const B: usize, const C: usize, const D: usize>(
    path: &Path,
) -> Result<Model<A, B, C, D>> {
    let file = Weights(Archive::open(path)?);
    let (weight, bias): (Tensor<f32, shape![_, D]>, Tensor1<f32>) =
        (file.tensor("fc.weight")?, file.tensor("fc.bias")?);
    let classes = weight.extent(0);
    if classes != bias.len() {
        return Err(format!(
            "fc.weight has {classes} classes, and fc.bias has {}",
            bias.len()
        )
        .into());
    }
    Ok(Model {
        stem: file.conv("conv1", "bn1")?,
        blocks: file.blocks("layer1", 0)?,
        stages: (
            file.stage("layer2")?,
            file.stage("layer3")?,
            file.stage("layer4")?,
        ),
        weight,
        bias,
    })
}

struct Weights(Archive<'static>);

impl Weights {
    fn tensor<S: Shape>(&self, name: &str) -> Result<Tensor<f32, S>> {
        Ok(self.0.get(name)?.to_tensor()?)
    }

    fn conv<const IN: usize, const OUT: usize, const K: usize>(
        &self,
        conv: &str,
        norm: &str,
    ) -> Result<Conv<IN, OUT, K>> {
        let part = |name| self.tensor::<shape![OUT]>(&format!("{norm}.{name}"));
        let factor = part("weight")? / (part("running_var")? + EPSILON).sqrt();
        let bias = part("bias")? - part("running_mean")? * &factor;
        let filters: Tensor<f32, shape![OUT, IN, K, K]> = self.tensor(&format!("{conv}.weight"))?;
        Ok(Conv {
            filters: filters * factor.slice(t![.., None, None, None]),
            bias: bias.slice(t![.., None, None]).to_tensor(),
        })
    }

    /// The convolution with this `number` in a block.
    fn in_block<const IN: usize, const OUT: usize>(
        &self,
        block: &str,
        number: u8,
    ) -> Result<Conv<IN, OUT, 3>> {
        self.conv(
            &format!("{block}.conv{number}"),
            &format!("{block}.bn{number}"),
        )
    }

    /// The blocks of a layer, from the one numbered `first` to the last that the file has.
    fn blocks<const C: usize>(&self, layer: &str, first: usize) -> Result<Vec<Block<C>>> {
        let names = (first..).map(|number| format!("{layer}.{number}"));
        let names = names.take_while(|block| self.0.names().any(|name| name.starts_with(block)));
        let block = |name: String| {
            Ok(Block {
                first: self.in_block(&name, 1)?,
                second: self.in_block(&name, 2)?,
            })
        };
        names.map(block).collect()
    }

    fn stage<const IN: usize, const OUT: usize>(&self, layer: &str) -> Result<Stage<IN, OUT>> {
        let block = format!("{layer}.0");
        Ok(Stage {
            first: self.in_block(&block, 1)?,
            second: self.in_block(&block, 2)?,
            shortcut: self.conv(
                &format!("{block}.downsample.0"),
                &format!("{block}.downsample.1"),
            )?,
            blocks: self.blocks(layer, 1)?,
        })
    }
}
