//! The safe API: owned tensors, views, and what can be done with them.

mod any_view;
pub(crate) mod concat;
mod construct;
mod copy;
mod crop;
mod disjoint;
mod display;
mod engine;
pub(crate) mod flags;
mod gather;
mod iter;
mod map;
#[cfg(feature = "matmul")]
mod matmul;
mod nested;
mod operators;
mod overlap;
pub(crate) mod owned;
pub(crate) mod pad;
#[cfg(feature = "rayon")]
mod parallel;
mod parts;
mod raw;
mod reference;
mod reshape;
mod slice;
mod split;
mod std_traits;
mod view;
mod view_mut;
mod zip;

pub use any_view::{AsView, Viewable};
pub use crop::Crop;
pub use disjoint::DisjointSlices;
pub use iter::{Iter, IterMut};
#[cfg(feature = "matmul")]
pub use matmul::{MatMul, MatMulElement};
pub use operators::Operand;
pub use owned::Tensor;
pub use pad::PadMode;
#[cfg(feature = "rayon")]
pub use parallel::{Par, ParIter};
pub use parts::{AxisIter, Tiles};
pub use reference::TensorRef;
pub use reshape::Reshape;
pub use split::Split;
pub use view::View;
pub use view_mut::ViewMut;
pub use zip::{Zip, ZipInputs, ZipsInto, zip};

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
