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
    ($($name:ident, $literal:ident, $unused:ident: $($axis:ident)*;)*) => {$(
        /// The shape with these axes.
        pub type $name<$($axis),*> = ($($axis,)*);
        // This imports the variant as a value. As a type, the name must still mean the alias above,
        // and only a glob import can be shadowed like that.
        pub use $literal::*;

        /// Stands for the one value of a shape whose extents are all static.
        #[derive(Clone, Copy, Debug)]
        pub enum $literal<$($axis),*> {
            /// The value.
            $name,
            /// This variant exists only because an enum must use its type parameters. It cannot be
            /// constructed.
            $unused(Infallible, PhantomData<($($axis,)*)>),
        }

        #[diagnostic::do_not_recommend]
        impl<$($axis: MaybeNamed<Dim: StaticDim>),*> GivesExtents<($($axis,)*)> for $literal<$($axis),*> {
            #[inline]
            fn into_shape(self, _: &'static str) -> Result<($($axis,)*), Error> {
                Ok(Default::default())
            }
        }
        #[diagnostic::do_not_recommend]
        impl<$($axis: MaybeNamed<Dim: StaticDim>),*> IntoShape for $literal<$($axis),*> {
            type Shape = ($($axis,)*);
        }
    )*};
}
named_shapes! {
    NamedShape1, ShapeLiteral1, Unused1: A;
    NamedShape2, ShapeLiteral2, Unused2: A B;
    NamedShape3, ShapeLiteral3, Unused3: A B C;
    NamedShape4, ShapeLiteral4, Unused4: A B C D;
    NamedShape5, ShapeLiteral5, Unused5: A B C D E;
    NamedShape6, ShapeLiteral6, Unused6: A B C D E F;
    NamedShape7, ShapeLiteral7, Unused7: A B C D E F G;
    NamedShape8, ShapeLiteral8, Unused8: A B C D E F G H;
}

/// A `Const`.
pub trait StaticDim {}
impl<const N: usize> StaticDim for Const<N> {}
