//! `rearrange!`, `repeat!` and `reduce!`.

mod errors;
mod hygiene;
mod types;
mod values;
