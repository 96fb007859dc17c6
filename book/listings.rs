//! Runs each listing of the book and the README as a test.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("src/arithmetic.md")]
mod arithmetic {}

#[cfg(doctest)]
#[doc = include_str!("src/crates.md")]
mod crates {}

#[cfg(doctest)]
#[doc = include_str!("src/crop-pad.md")]
mod crop_pad {}

#[cfg(doctest)]
#[doc = include_str!("src/errors.md")]
mod errors {}

#[cfg(doctest)]
#[doc = include_str!("src/files.md")]
mod files {}

#[cfg(doctest)]
#[doc = include_str!("src/frameworks.md")]
mod frameworks {}

#[cfg(doctest)]
#[doc = include_str!("src/from-ndarray.md")]
mod from_ndarray {}

#[cfg(doctest)]
#[doc = include_str!("src/from-numpy.md")]
mod from_numpy {}

#[cfg(doctest)]
#[doc = include_str!("src/generic.md")]
mod generic {}

#[cfg(doctest)]
#[doc = include_str!("src/getting-started.md")]
mod getting_started {}

#[cfg(all(doctest, feature = "gpu"))]
#[doc = include_str!("src/gpu.md")]
mod gpu {}

#[cfg(doctest)]
#[doc = include_str!("src/guarantees.md")]
mod guarantees {}

#[cfg(doctest)]
#[doc = include_str!("src/indexing.md")]
mod indexing {}

#[cfg(doctest)]
#[doc = include_str!("src/internals.md")]
mod internals {}

#[cfg(doctest)]
#[doc = include_str!("src/performance.md")]
mod performance {}

#[cfg(doctest)]
#[doc = include_str!("src/products.md")]
mod products {}

#[cfg(doctest)]
#[doc = include_str!("src/recipes.md")]
mod recipes {}

#[cfg(doctest)]
#[doc = include_str!("src/reductions.md")]
mod reductions {}

#[cfg(doctest)]
#[doc = include_str!("src/reshaping.md")]
mod reshaping {}

#[cfg(doctest)]
#[doc = include_str!("src/shapes.md")]
mod shapes {}

#[cfg(doctest)]
#[doc = include_str!("src/slicing.md")]
mod slicing {}

#[cfg(doctest)]
#[doc = include_str!("src/symbols.md")]
mod symbols {}

#[cfg(all(doctest, feature = "zarr"))]
#[doc = include_str!("src/zarr.md")]
mod zarr {}
