//! The sentences for two extents that differ.
//!
//! A message can quote types and constants, but no text that depends on them. So there is a trait
//! for each pair of the forms below, and `macros/src/sentences.rs` writes them all.

use crate::shape::dim::Const;
use core::marker::PhantomData;

/// Nothing implements this. An impl with this bound is used only for a mistake.
///
/// Each sentence has it as a supertrait. The compiler leaves out an error that another one implies,
/// so the sentence is the only error that the user sees. Bounds write it as `for<'a> (): Mistaken`,
/// because rustc refuses a false bound that has no parameter at all.
#[diagnostic::on_unimplemented(
    message = "the compiler cannot tell that two extents are equal",
    label = "the shapes do not match"
)]
pub trait Mistaken {
    /// This never resolves. Naming it gives an impl a type that other bounds can then infer.
    type Unknown;
}

/// Extents agree if they are equal or the other is 1.
pub struct Stretch;
/// Extents agree if they are equal.
pub struct Exact;
/// The inner extents of a matrix product agree if they are equal.
pub struct Inner;

// A `Const` is a form too. In the others, `Sign` is `Zero`, `Above` or `Below`, and `K`, `S` and `N`
// are `Const`s.

/// `A ± K`.
pub struct Name<Sign, A, K>(PhantomData<(Sign, A, K)>);
/// `A * N ± K`.
pub struct Scaled<Sign, A, K, N>(PhantomData<(Sign, A, K, N)>);
/// `(A ± K) / S`.
pub struct Ratio<Sign, A, K, S>(PhantomData<(Sign, A, K, S)>);
/// `(A ± K) / S * N`.
pub struct ScaledRatio<Sign, A, K, S, N>(PhantomData<(Sign, A, K, S, N)>);
/// `A + B ± K`.
pub struct Total<Sign, A, B, K>(PhantomData<(Sign, A, B, K)>);
/// `A * B`.
pub struct Product<A, B>(PhantomData<(A, B)>);
/// Stands for both sides if they read the same.
pub struct Alike;

/// There is no offset.
pub struct Zero;
/// The offset is added.
pub struct Above;
/// The offset is subtracted.
pub struct Below;

/// Fails with the sentence for the forms `Left` and `Right`. Only a form with a number past the
/// table has none.
///
/// `Unknown` is a type that is never inferred. It keeps rustc from suggesting a `where` clause with
/// our private trait.
#[diagnostic::on_unimplemented(
    message = "the compiler cannot tell that the two extents of axis {AXIS} are equal",
    label = "the shapes do not match"
)]
pub trait Says<Mode, Left, Right, const AXIS: usize, Unknown>: Mistaken {}

impl<Mode, Unknown, const AXIS: usize> Says<Mode, Alike, Alike, AXIS, Unknown> for () where
    for<'a> (): Rephrased<AXIS>
{
}

/// Carries the sentence for two extents that read the same.
#[diagnostic::on_unimplemented(
    message = "axis {AXIS} has the same extent on both sides, but the compiler cannot tell, because they were worked out in different ways",
    label = "sums, products and quotients are compared as they are written",
    note = "get both in the same way, or `rebind` that axis of one side in a `let` that states the new shape"
)]
pub trait Rephrased<const AXIS: usize>: Mistaken {}

rankwise_macros::extent_sentences!();
