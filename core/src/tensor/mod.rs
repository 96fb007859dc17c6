//! The safe API.
//!
//! The files of this folder define the four types: [`Tensor`], [`View`], [`ViewMut`], and the
//! [`TensorRef`] that they deref to. Each sub-folder holds one kind of operation on them.

mod any_view;
pub(crate) mod owned;
mod raw;
mod reference;
mod threads;
pub(crate) mod view;
mod view_mut;

pub(crate) mod compute;
pub(crate) mod moves;
#[cfg(feature = "rayon")]
mod parallel;
mod standard;
pub(crate) mod views;

pub use any_view::{AsView, Viewable};
#[cfg(feature = "matmul")]
pub use compute::matmul::MatMulElement;
pub use compute::operators::Operand;
pub use compute::zip::{Zip, ZipInputs, ZipsInto, zip};
pub use moves::pad::PadMode;
pub use owned::Tensor;
#[cfg(feature = "rayon")]
pub use parallel::{Par, ParIter};
pub use reference::TensorRef;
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

/// Short names for tensors and views whose rank alone is static, as one glob for the prelude.
#[doc(hidden)]
pub mod ranked {
    use super::{Tensor, View, ViewMut};
    use crate::Rank;

    macro_rules! aliases {
        ($($rank:literal)*) => {paste::paste! {$(
            #[doc = "A [`Tensor`] of rank " $rank ", with extents known at run time."]
            pub type [<Tensor $rank>]<T> = Tensor<T, Rank<$rank>>;
            #[doc = "A [`View`] of rank " $rank ", with extents known at run time."]
            pub type [<View $rank>]<'a, T> = View<'a, T, Rank<$rank>>;
            #[doc = "A [`ViewMut`] of rank " $rank ", with extents known at run time."]
            pub type [<ViewMut $rank>]<'a, T> = ViewMut<'a, T, Rank<$rank>>;
        )*}};
    }
    aliases!(0 1 2 3 4 5 6 7 8);
}
#[doc(inline)]
pub use ranked::*;
