//! Moves elements: pointers and a plan, no tensors.
