//! What the file formats share.

/// Evaluates `$body` with `$alias` standing for the Rust type of an `ElementType`.
macro_rules! with_type {
    (($value:expr, $alias:ident, $body:expr) $($(#[$cfg:meta])* $variant:ident $type:ident,)*) => {{
        #[cfg(feature = "half")]
        use half::{bf16, f16};
        #[cfg(feature = "complex")]
        use num_complex::{Complex32, Complex64};
        match $value {
            $($(#[$cfg])* $crate::ElementType::$variant => {
                type $alias = $type;
                $body
            })*
        }
    }};
    ($value:expr, $alias:ident => $body:expr) => {
        element_types!(with_type ($value, $alias, $body))
    };
}

mod contents;
mod decode;
mod error;
mod header;
#[cfg(feature = "std")]
mod savable;
#[cfg(feature = "std")]
mod save;
mod stored;
#[cfg(all(feature = "std", unix))]
mod unix;

pub use contents::Contents;
pub use error::{ErrorKind, FileError};
pub use header::Header;
#[cfg(feature = "std")]
pub use savable::Savable;
pub use stored::{Stored, ViewOrCopy};

pub(crate) use error::Place;
#[cfg(feature = "npy")]
pub(crate) use {decode::append, header::Foreign, save::Sink};
#[cfg(feature = "std")]
pub(crate) use {savable::check_names, save::save};
