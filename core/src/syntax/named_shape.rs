//! What `shape![..]` expands to if an axis has a name.
//!
//! A macro cannot tell whether it stands where a type or a value is expected, so its expansion must
//! work as both. `Const::<3>` does, but `Named::<N, D>` has a field and is only a type.
//!
//! So a shape of two axes expands to `NamedShape2::<A, B>`, and likewise for other ranks. That name
//! belongs to two items. As a type, it is an alias for the tuple. As a value, it is a unit variant
//! of an enum, which stands in for the shape.
//!
//! A single wrapper around the tuple could serve every rank, but clippy would then report users'
//! types as too complex.

use crate::Error;
use crate::shape::{Const, GivesExtents, IntoShape, MaybeNamed};
use core::{convert::Infallible, marker::PhantomData};

macro_rules! named_shapes {
    ($($rank:literal: $($axis:ident)*;)*) => {paste::paste! {$(
        /// The shape with these axes.
        pub type [<NamedShape $rank>]<$($axis),*> = ($($axis,)*);
        // This imports the variant as a value. As a type, the name must still mean the alias above,
        // and only a glob import can be shadowed like that.
        pub use [<ShapeLiteral $rank>]::*;

        /// Stands for the one value of a shape whose extents are all static.
        #[derive(Clone, Copy, Debug)]
        pub enum [<ShapeLiteral $rank>]<$($axis),*> {
            /// The value.
            [<NamedShape $rank>],
            /// This variant exists only because an enum must use its type parameters. It cannot be
            /// constructed.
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
