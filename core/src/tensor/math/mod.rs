//! Elementary functions and the softmax, in vector instructions.

mod methods;
mod odd;
mod softmax;
