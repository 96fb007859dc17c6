//! What the file formats share.

/// Evaluates `$body` with `$alias` standing for the Rust type of an `ElementType`.
macro_rules! with_type {
    (($value:expr, $alias:ident, $body:expr) $($(#[$cfg:meta])* $variant:ident $type:ident,)*) => {{
        #[cfg(feature = "half")]
        use half::{bf16, f16};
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
mod replace;
#[cfg(feature = "std")]
mod savable;
mod stored;

pub use contents::Contents;
pub use error::{ErrorKind, FileError};
pub use header::Header;
#[cfg(feature = "std")]
pub use savable::Savable;
pub use stored::Stored;

#[cfg(feature = "npy")]
pub(crate) use decode::append;
pub(crate) use error::Place;
#[cfg(feature = "std")]
pub(crate) use {replace::replace, savable::check_names};
