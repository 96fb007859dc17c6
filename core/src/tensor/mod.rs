//! The safe API.
//!
//! The files of this folder define the four types: [`Tensor`], [`View`], [`ViewMut`], and the
//! [`TensorRef`] that they deref to. Each sub-folder holds one kind of operation on them.

#[allow(unsafe_code)]
mod any_view;
#[allow(unsafe_code)]
pub(crate) mod owned;
#[doc(hidden)]
pub mod ranked;
#[allow(unsafe_code)]
mod raw;
#[allow(unsafe_code)]
mod reference;
#[allow(unsafe_code)]
mod send;
#[allow(unsafe_code)]
pub(crate) mod view;
#[allow(unsafe_code)]
mod view_mut;

#[allow(unsafe_code)]
mod collect;
#[cfg(feature = "complex")]
mod complex;
pub(crate) mod compute;
pub(crate) mod index;
#[cfg(feature = "math")]
mod math;
pub(crate) mod moves;
pub(crate) mod padding;
#[cfg(feature = "rayon")]
mod parallel;
#[cfg(feature = "matmul")]
pub(crate) mod product;
pub(crate) mod reduce;
pub(crate) mod standard;
pub(crate) mod views;

pub use any_view::{AsView, Viewable};
pub use compute::operators::Operand;
pub use compute::zip::{Zip, ZipInputs, ZipsInto, zip};
pub use index::along::GatherAxis;
pub use index::numpy;
pub use moves::concat::{ConcatParts, Parts, StackParts, concat, stack, try_concat, try_stack};
pub use owned::Tensor;
pub use padding::border::Border;
pub use padding::computed::ComputedPad;
pub use padding::pad_to::Sides;
pub use padding::window::PadMode;
#[cfg(feature = "rayon")]
pub use parallel::{Par, ParIter};
#[cfg(feature = "matmul")]
pub use product::weights::Weights;
pub use reduce::summable::Summable;
pub use reference::TensorRef;
pub use standard::extract::{Nest, Nested};
pub use standard::indices::Indices;
pub use standard::iter::{Iter, IterMut};
pub use view::View;
pub use view_mut::ViewMut;
pub use views::crop::Crop;
pub use views::disjoint::DisjointSlices;
pub use views::lanes::Lanes;
pub use views::parts::{AxisIter, Tiles};
pub use views::reshape::Reshape;
pub use views::split::Split;
pub use views::together::{broadcast_together, try_broadcast_together};

#[doc(inline)]
pub use ranked::*;
