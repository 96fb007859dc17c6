//! Short names for tensors and views whose rank alone is static, as one glob for the prelude.

use super::{owned::Tensor, view::View, view_mut::ViewMut};
use crate::Rank;

macro_rules! aliases {
    ($($rank:literal: $tensor:ident $view:ident $view_mut:ident;)*) => {$(
        #[doc = concat!("A [`Tensor`] of rank ", $rank, ", with extents known at run time.")]
        pub type $tensor<T> = Tensor<T, Rank<$rank>>;
        #[doc = concat!("A [`View`] of rank ", $rank, ", with extents known at run time.")]
        pub type $view<'a, T> = View<'a, T, Rank<$rank>>;
        #[doc = concat!("A [`ViewMut`] of rank ", $rank, ", with extents known at run time.")]
        pub type $view_mut<'a, T> = ViewMut<'a, T, Rank<$rank>>;
    )*};
}
aliases! {
    0: Tensor0 View0 ViewMut0;
    1: Tensor1 View1 ViewMut1;
    2: Tensor2 View2 ViewMut2;
    3: Tensor3 View3 ViewMut3;
    4: Tensor4 View4 ViewMut4;
    5: Tensor5 View5 ViewMut5;
    6: Tensor6 View6 ViewMut6;
    7: Tensor7 View7 ViewMut7;
    8: Tensor8 View8 ViewMut8;
}
