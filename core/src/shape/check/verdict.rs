//! A `Result` for types, and the sentence for each mistake.
//!
//! A computation on shapes never fails by itself. It ends in `Pass` or in a mistake that carries
//! its numbers as constants, and one bound, `Holds`, turns the mistake into a compile error. So each
//! error is reported once, in decimal, and nothing that follows from it is reported at all.

use core::marker::PhantomData;

/// The verdict on a computation that gave `T`.
pub struct Pass<T>(PhantomData<T>);

/// The verdict is a `Pass`.
pub trait Holds {
    /// What the computation gave.
    type Value;
}
// This has a single blanket impl. With several, rustc would list every kind of mistake in each error.
impl<V: Verdict<Value = T>, T> Holds for V {
    type Value = T;
}

/// `Holds`, for each kind of verdict.
pub trait Verdict {
    /// What the computation gave.
    type Value;
}
impl<T> Verdict for Pass<T> {
    type Value = T;
}

/// What the verdict `V` holds.
pub type Value<V> = <V as Holds>::Value;

/// Makes one check wait for another. Each check has an associated type `Open`, which is `()` if it
/// passes, and only `()` implements this trait. The next check is made on `Then`.
///
/// If the first check fails, its `Open` stays unresolved, so rustc skips the later checks and
/// reports only one error.
pub trait Gate<T> {
    /// `T`.
    type Then;
}
impl<T> Gate<T> for () {
    type Then = T;
}

/// `T`, once `Open` has resolved.
#[cfg(feature = "matmul")]
pub type Then<Open, T> = <Open as Gate<T>>::Then;

/// Makes a later bound wait until `Self` is known, and silences it if `Self` is the type of an earlier
/// error.
pub trait Ready<T> {
    /// `T`.
    type Then;
}
impl<Any, T> Ready<T> for Any {
    type Then = T;
}

/// The verdict on a mistake of some `Kind` on `AXIS`, whose extent is `N`. Mistakes in the rank
/// carry a count and the rank there.
pub struct Mistake<Kind, const AXIS: usize, const N: usize>(PhantomData<Kind>);

/// Declares kinds of mistake, each with a trait that nothing implements to carry its sentence.
macro_rules! mistakes {
    ($($kind:ident<$($number:ident: $type:ty),*>, $rule:ident { $($text:tt)* })*) => {$(
        #[doc = concat!("A breach of `", stringify!($rule), "`.")]
        pub struct $kind<$(const $number: $type),*>;

        /// Carries the sentence for one kind of mistake.
        #[diagnostic::on_unimplemented($($text)*)]
        pub trait $rule<$(const $number: $type,)* const AXIS: usize, const N: usize> {
            /// Never resolves, which silences whatever depends on it.
            type Value;
        }

        impl<$(const $number: $type,)* const AXIS: usize, const N: usize> Verdict
            for Mistake<$kind<$($number),*>, AXIS, N>
        where
            (): $rule<$($number,)* AXIS, N>,
        {
            type Value = <() as $rule<$($number,)* AXIS, N>>::Value;
        }
    )*};
}

mistakes! {
    BadIndex<INDEX: i128>, IndexFits {
        message = "index {INDEX} is out of bounds for axis {AXIS}, whose extent is {N}",
        label = "out of bounds",
        note = "positions count from 0, and -1 is the last",
    }
    BadBound<BOUND: i128>, BoundFits {
        message = "range bound {BOUND} is out of bounds for axis {AXIS}, whose extent is {N}",
        label = "out of bounds",
        note = "a Rust range must lie inside the axis; NumPy's `a:b` clamps to it",
    }
    BadOrder<START: i128, END: i128>, RangeInOrder {
        message = "this range starts at {START}, after its end at {END}, on axis {AXIS}, whose extent is {N}",
        label = "starts after its end",
        note = "NumPy's `a:b` is empty in this case; to walk backwards, write `low..high;-1`",
    }
    BadWindow<START: i128, LEN: usize>, WindowFits {
        message = "a window of {LEN} from {START} does not fit axis {AXIS}, whose extent is {N}",
        label = "out of bounds",
    }
    BadLength<LEN: usize>, LengthFits {
        message = "a window of {LEN} does not fit axis {AXIS}, whose extent is {N}",
        label = "longer than the axis",
    }
    BadTrim<BEFORE: usize, AFTER: usize>, TrimFits {
        message = "cannot take {BEFORE} and {AFTER} off axis {AXIS}, whose extent is {N}",
        label = "wider than the axis",
    }
    BadCrop<LEN: usize>, CropFits {
        message = "a crop of {LEN} is larger than axis {AXIS}, whose extent is {N}",
        label = "larger than the axis",
        note = "`crop_padded` reads a window that reaches past the border",
    }
    BadTarget<LEN: usize>, TargetCovers {
        message = "cannot pad to {LEN} on axis {AXIS}, whose extent is already {N}",
        label = "smaller than the axis",
        note = "crop first, or use `crop_padded`, which does both",
    }
    BadRank<>, RankFits {
        message = "the result would have rank {N}, and a static shape has at most 8 axes",
        label = "too many axes",
        note = "call `into_dyn()` first: `DynRank` holds up to 16 axes",
    }
    BadPatternRank<COUNT: usize>, PatternHasRank {
        message = "the left side of the pattern is for rank {COUNT}, and the tensor has rank {N}",
        label = "each axis needs a name or a group",
        note = "`...` stands for any number of axes",
    }
    BadLeastRank<COUNT: usize>, PatternFitsRank {
        message = "the left side of the pattern is for rank {COUNT} or more, and the tensor has rank {N}",
        label = "too many axes besides `...`",
    }
    BadOperandRank<OPERAND: usize, COUNT: usize>, OperandHasRank {
        message = "the pattern gives operand {OPERAND} rank {COUNT}, and it has rank {N}",
        label = "each axis needs a name in the pattern",
        note = "`...` stands for any number of axes",
    }
    BadLeastOperandRank<OPERAND: usize, COUNT: usize>, OperandFitsRank {
        message = "the pattern gives operand {OPERAND} rank {COUNT} or more, and it has rank {N}",
        label = "too many axes besides `...`",
    }
    BadPatternSize<MOST: usize>, PatternHasRoom {
        message = "on rank {N} this pattern goes through more than 16 axes: it takes at most rank {MOST}",
        label = "too many axes with those of `...`",
    }
    BadQuotient<SIZE: usize>, SizeDivides {
        message = "the extent of axis {AXIS} is {N}, which is not a multiple of {SIZE}",
        label = "the sizes in this axis's group do not divide it",
    }
    BadProduct<SIZE: usize>, SizeAgrees {
        message = "the pattern gives axis {AXIS} the extent {SIZE}, and its extent is {N}",
        label = "does not match the tensor",
    }
    TooMany<>, AxisIsLeft {
        message = "too many items for a tensor of rank {N}",
        label = "no axis is left for this item",
    }
    TooFew<>, AxesAreCovered {
        message = "too few items: {AXIS} for a tensor of rank {N}",
        label = "each axis needs an item",
        note = "repeat an item for each axis that it is meant for, and write `...` for those that stay as they are",
    }
}
