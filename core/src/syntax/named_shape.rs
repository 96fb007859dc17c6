//! What `shape![..]` expands to if an axis has a name.
//!
//! A macro cannot tell a type from an expression, so its expansion must be both. `Const::<3>` is a
//! type and a value, but `Named::<N, D>` has a field and is only a type. So the axes are given to
//! `NamedShape2` or its like, which is two items of one name: an alias that gives the tuple where a
//! type is expected, and a unit variant that stands for the shape where a value is expected. One
//! wrapper around the tuple would serve every rank, but clippy would call users' types too complex.

use crate::Error;
use crate::shape::{Const, GivesExtents, IntoShape, MaybeNamed};
use core::{convert::Infallible, marker::PhantomData};

macro_rules! named_shapes {
    ($($rank:literal: $($axis:ident)*;)*) => {paste::paste! {$(
        /// The shape with these axes.
        pub type [<NamedShape $rank>]<$($axis),*> = ($($axis,)*);
        // The alias shadows the variant's name as a type, which only a glob import allows.
        pub use [<ShapeLiteral $rank>]::*;

        /// Stands for the one value of a shape whose extents are all static.
        #[derive(Clone, Copy, Debug)]
        pub enum [<ShapeLiteral $rank>]<$($axis),*> {
            /// The value.
            [<NamedShape $rank>],
            /// Uses the parameters, and cannot be made.
            [<Unused $rank>](Infallible, PhantomData<($($axis,)*)>),
        }

        #[diagnostic::do_not_recommend]
        impl<$($axis: MaybeNamed<Dim: StaticDim>),*> GivesExtents<($($axis,)*)> for [<ShapeLiteral $rank>]<$($axis),*> {
            #[inline]
            fn into_shape(self, _: &'static str) -> Result<($($axis,)*), Error> {
                Ok(Default::default())
            }
        }
        #[diagnostic::do_not_recommend]
        impl<$($axis: MaybeNamed<Dim: StaticDim>),*> IntoShape for [<ShapeLiteral $rank>]<$($axis),*> {
            type Shape = ($($axis,)*);
        }
    )*}};
}
named_shapes! {
    1: A;
    2: A B;
    3: A B C;
    4: A B C D;
    5: A B C D E;
    6: A B C D E F;
    7: A B C D E F G;
    8: A B C D E F G H;
}

/// A `Const`.
pub trait StaticDim {}
impl<const N: usize> StaticDim for Const<N> {}
