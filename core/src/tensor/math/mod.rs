//! Elementary functions and the softmax, in vector instructions.
//!
//! Two libraries serve them. rten-vecmath has only `f32`, but is the faster one for what networks
//! need. elem-simd-math has `f64`, and a sine that stays accurate near its zeros.

mod methods;
mod narrow;
mod sleef;
mod softmax;
mod wide_softmax;
