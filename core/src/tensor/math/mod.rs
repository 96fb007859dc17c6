//! Elementary functions and the softmax, in vector instructions.

mod methods;
mod narrow;
mod sleef;
mod softmax;
mod wide_softmax;
