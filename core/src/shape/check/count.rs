//! Whether a list of values has one for each axis.

use super::verdict::Gate;
use crate::shape::{Const, Shape};

/// Declares two traits. `$bound` says that a rank equals a number of values. `$sentence` has both
/// numbers as parameters, so that its error message can quote them.
macro_rules! counts {
    ($($bound:ident, $sentence:ident { $($text:tt)* })*) => {$(
        /// A rank that agrees with `GIVEN` values.
        #[diagnostic::on_unimplemented(
            message = "the shape is generic, so the compiler cannot tell that its rank is {GIVEN}",
            label = "this needs to know the rank",
            note = "pass a borrowed slice, whose length is checked at run time"
        )]
        pub trait $bound<const GIVEN: usize> {
            /// `()` if the check passes. Later checks wait for it through `Gate`, so that a mistake
            /// gives only one error.
            type Open;
        }
        impl<const GIVEN: usize> $bound<GIVEN> for usize {
            type Open = ();
        }
        impl<const GIVEN: usize, const RANK: usize> $bound<GIVEN> for Const<RANK>
        where
            (): $sentence<GIVEN, RANK>,
        {
            type Open = <() as $sentence<GIVEN, RANK>>::Open;
        }

        /// Holds when the two numbers are equal.
        #[diagnostic::on_unimplemented($($text)*)]
        pub trait $sentence<const GIVEN: usize, const RANK: usize> {
            /// `()` if the check passes. Later checks wait for it through `Gate`, so that a mistake
            /// gives only one error.
            type Open;
        }
        #[diagnostic::do_not_recommend]
        // This impl is for any type, and not just for `()`, because rustc would list an impl for
        // `()` in the error as one that almost fits.
        impl<Any, const RANK: usize> $sentence<RANK, RANK> for Any { type Open = (); }
    )*};
}

counts! {
    ExtentCount, ExtentsMatchRank {
        message = "wrong number of extents: {GIVEN} for a shape of rank {RANK}",
        label = "give one for each axis, the static ones too",
    }
    IndexCount, IndicesMatchRank {
        message = "wrong number of indices: {GIVEN} for a tensor of rank {RANK}",
        label = "give one for each axis",
    }
    AxisCount, AxesMatchRank {
        message = "wrong number of axes: {GIVEN} for a tensor of rank {RANK}",
        label = "list each axis once",
    }
}

/// A shape with `COUNT` axes.
pub trait HasAxes<const COUNT: usize> {
    /// The shape itself. Later bounds use this in place of `Self`, so that they are checked only if
    /// the count is right.
    type Counted;
}
impl<S, Counted, const COUNT: usize> HasAxes<COUNT> for S
where
    S: Shape<Rank: AxisCount<COUNT, Open: Gate<S, Then = Counted>>>,
{
    type Counted = Counted;
}
