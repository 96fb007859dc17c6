//! The same model in ONNX Runtime, on one thread, for the tests and the benchmark to compare with.

use super::encoder::{Batch, Seq, Tokens};
use ort::{session::Session, value::TensorRef};
use rankwise::prelude::*;
use std::{error::Error, path::Path};

type States = shape![Batch: _, Seq: _, 384];
type Embeddings = Tensor<f32, shape![Batch: _, 384]>;

pub struct Reference(Session);

impl Reference {
    /// Reads `onnx/model.onnx` in `folder`. `ORT_DYLIB_PATH` names the runtime's shared library.
    pub fn open(folder: &Path) -> Result<Self, Box<dyn Error>> {
        let library = std::env::var_os("ORT_DYLIB_PATH")
            .ok_or("set ORT_DYLIB_PATH to ONNX Runtime's shared library")?;
        let environment = ort::init_from(library)?.build()?;
        let mut builder = Session::builder(&environment)?.with_intra_threads(1)?;
        Ok(Self(
            builder.commit_from_file(folder.join("onnx/model.onnx"))?,
        ))
    }

    /// The mean state of each sentence's tokens, scaled to a length of 1.
    pub fn embed(&mut self, ids: &Tokens, present: &Tokens) -> Result<Embeddings, Box<dyn Error>> {
        let segments = Tokens::zeros(ids.shape());
        let [ids, mask, segments] = [ids, present, &segments].map(|tokens| {
            TensorRef::from_array_view((tokens.extents().to_vec(), tokens.as_slice()))
        });
        let outputs = self.0.run(ort::inputs! {
            "input_ids" => ids?,
            "attention_mask" => mask?,
            "token_type_ids" => segments?,
        })?;
        let (extents, states) = outputs[0].try_extract_tensor()?;
        let states: View<f32, States> = View::from_slice(states, &extents[..])?;
        let sums = (states * present.insert_axis(Axis::<-1>).cast::<f32>()).sum_axis(Seq);
        let lengths = (&sums * &sums).sum_axis(Keep(Axis::<-1>)).map(f32::sqrt);
        Ok(sums / lengths)
    }
}
