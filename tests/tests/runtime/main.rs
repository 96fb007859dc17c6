//! Run-time ranks and element types, indexing, adjoints, quantized tensors and the frameworks.

mod any;
mod armnn;
mod grad;
mod indexing;
mod ncnn;
mod numpy;
mod onnx;
mod paddle;
mod quantized;
mod strategies;

/// The message of an error that must be there.
#[track_caller]
fn refusal<T: std::fmt::Debug>(result: Result<T, rankwise::Error>) -> String {
    result.expect_err("the arguments are wrong").to_string()
}
