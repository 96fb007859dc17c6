//! No safe program, input or panic corrupts memory or silently gives a wrong answer.
//!
//! CI runs these in release builds too, and under AddressSanitizer.

mod chains;
mod computing;
mod dice;
mod extremes;
mod faults;
mod forged;
mod layouts;
mod model;
mod products;
mod threads;
mod unwinding;
