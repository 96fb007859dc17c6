//! ncnn's `Crop` layer, on blobs of shape `[w]`, `[h, w]`, `[c, h, w]` or `[c, d, h, w]`.
//!
//! ```
//! use rankwise::{ncnn, prelude::*};
//!
//! let layer: ncnn::Crop = "Crop slice_0 1 1 in out -23309=1,1 -23310=1,0 -23311=1,-1".parse()?;
//! assert_eq!(layer.apply(&Tensor::from([[1, 2, 3]]))?, Tensor::from([[2, 3]]));
//! # Ok::<(), rankwise::Error>(())
//! ```

mod params;
mod window;

pub use params::{Crop, Form};

const OP: &str = "ncnn::Crop";
/// ncnn's mark for a value that is not given.
const OPEN: i32 = -233;
