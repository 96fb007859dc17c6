//! The shape of the result, worked out by the compiler with one method call for each group.
//!
//! Nothing here runs. Where an inherent method and a trait method share a name, lookup prefers the
//! first, which serves extents in the table. It then tries the traits for any `Extent`, and last
//! those that take a reference, which serve all other extents.

use crate::shape::check::arithmetic::Divide;
use crate::shape::check::combine::Combine;
use crate::shape::check::counts::{Multiply, QuotientOf};
use crate::shape::check::list::{Drain, End, Listed, Skip, Slot, ToShape};
use crate::shape::check::rule::{Choose, Class, Effect, Rule, Settled, Shrink};
use crate::shape::check::table::{C1, Known, R64, ToDim};
use crate::shape::check::verdict::{BadProduct, BadQuotient, Holds, Mistake, Pass};
use crate::{AxisName, Const, DynRank, Extent, MaybeNamed, Named};
use core::{marker::PhantomData, ops::Mul};
use typenum::{Eq, IsEqual, Min, Minimum, NonZero, Prod, U1, UInt, UTerm};

/// A value that stands for a shape or a list of axes.
#[derive(Debug)]
pub struct Types<T>(PhantomData<T>);

impl<T> Copy for Types<T> {}
impl<T> Clone for Types<T> {
    fn clone(&self) -> Self {
        *self
    }
}

/// The rest of a forward list, and the backward list of what was taken off it.
type Taken<Rest, List> = (Types<Rest>, Types<List>);

const fn taken<Rest, List>() -> Taken<Rest, List> {
    (Types::NEW, Types::NEW)
}

impl<T> Types<T> {
    /// The value.
    pub const NEW: Self = Self(PhantomData);

    /// The axes of a shape, as a forward list.
    pub fn axes<List, F: AxesOf<T, List = List>>(self, _: F) -> Types<List> {
        Types::NEW
    }

    /// The same list, once its length has passed the rule `R`.
    pub fn ranked<R, List>(self) -> Types<List>
    where
        T: Skip<UTerm, (), Rest: Ranked<R, Verdict: Holds<Value: Opens<T, List = List>>>>,
    {
        Types::NEW
    }

    /// An axis that stands alone.
    pub fn whole(self) -> Taken<T::Rest, (T::Axis, ())>
    where
        T: First,
    {
        taken()
    }

    /// `...`, with groups for `Leave` axes after it.
    pub fn ellipsis<Leave>(self) -> Taken<T::Rest, T::List>
    where
        T: Skip<Leave, ()>,
    {
        taken()
    }

    /// The next axis is a group with the list of given `Sizes`.
    pub fn sized<Sizes>(self) -> Group<T, Sizes> {
        Group(PhantomData)
    }

    /// A backward list with another after it.
    pub fn then<Later: Onto<T>>(self, _: Types<Later>) -> Types<Later::List> {
        Types::NEW
    }

    /// The backward list `Out`, or `DynRank` if the input was that.
    pub fn drain<Out>(self, _: Types<Out>) -> Types<T::List>
    where
        T: Drain<Out>,
    {
        Types::NEW
    }

    /// The shape of a backward list.
    pub fn finish<O>(self) -> Types<O>
    where
        T: ToShape<Verdict: Holds<Value = O>>,
    {
        Types::NEW
    }
}

impl<A: MaybeNamed> Types<(A, ())> {
    /// The same axis with the name `N`.
    pub fn named<N: AxisName>(self) -> Types<(Named<N, A::Dim>, ())> {
        Types::NEW
    }
}

impl<List: Factors<Number: ToDim>> Types<List> {
    /// The product of the list, as one axis.
    pub fn multiply(self) -> Types<(<List::Number as ToDim>::Dim, ())> {
        Types::NEW
    }
}

/// Serves a list of `Extent`s that are not all in the table.
pub trait MultiplyFollowed<List>: Sized {
    /// The product, as one axis.
    fn multiply<Steps, D>(self) -> Types<(D, ())>
    where
        List: Product<Steps, Dim = D>,
    {
        Types::NEW
    }
}
impl<List: AllExtents> MultiplyFollowed<List> for Types<List> {}

/// A backward list of `Extent`s.
pub trait AllExtents {}
impl AllExtents for () {}
impl<A: MaybeNamed<Dim: Extent>, Tail: AllExtents> AllExtents for (A, Tail) {}

/// A backward list that is not empty. The compiler infers `Steps`, the running products.
pub trait Product<Steps> {
    /// The product of its extents, from the first to the last.
    type Dim;
}
impl<A: MaybeNamed> Product<()> for (A, ()) {
    type Dim = A::Dim;
}
impl<A: MaybeNamed, B, Tail, Earlier, D, Steps> Product<(D, Steps)> for (A, (B, Tail))
where
    (B, Tail): Product<Steps, Dim = Earlier>,
    Earlier: Combine<Multiply, A::Dim, D>,
{
    type Dim = D;
}

/// Serves any other list.
pub trait MultiplyLater: Sized {
    /// One run-time axis.
    fn multiply(&self) -> Types<(usize, ())> {
        Types::NEW
    }
}
impl<List> MultiplyLater for Types<List> {}

/// A forward list whose first axis is a group with the list of given `Sizes`.
#[derive(Debug)]
pub struct Group<List, Sizes>(PhantomData<(List, Sizes)>);

impl<List: Measure<Sizes>, Sizes> Group<List, Sizes> {
    /// The one part of the group that has no size.
    pub fn divide<Rest, D>(self) -> Taken<Rest, (D, ())>
    where
        List::Divided: Holds<Value = (Rest, D)>,
    {
        taken()
    }

    /// The whole axis, when each part has a size.
    pub fn compare<Rest, A>(self) -> Taken<Rest, (A, ())>
    where
        List::Compared: Holds<Value = (Rest, A)>,
    {
        taken()
    }
}

/// Serves a group whose extent is any `Extent`, and whose sizes multiply to a constant in the table.
pub trait DivideFollowed<Rest, Quotient>: Sized {
    /// The one part of the group that has no size.
    fn divide(self) -> Taken<Rest, (Quotient, ())> {
        taken()
    }
}
impl<const AXIS: usize, const SIZE: usize, A, Tail, Sizes>
    DivideFollowed<Tail, QuotientOf<A::Dim, Const<SIZE>>> for Group<Slot<AXIS, A, Tail>, Sizes>
where
    A: MaybeNamed<Dim: Extent>,
    Sizes: Factors<Number: ToDim<Dim = Const<SIZE>> + NonZero>,
    Const<SIZE>: Extent,
{
}

/// Serves any other group.
pub trait DivideLater<List: First>: Sized {
    /// A run-time axis.
    fn divide(&self) -> Taken<List::Rest, (usize, ())> {
        taken()
    }

    /// The whole axis.
    fn compare(self) -> Taken<List::Rest, (List::Axis, ())> {
        taken()
    }
}
impl<List: First, Sizes> DivideLater<List> for Group<List, Sizes> {}

/// `Listed`, with the advice that suits a pattern.
#[diagnostic::on_unimplemented(
    message = "the shape `{S}` is generic, so a pattern cannot list its axes",
    label = "this needs to know the rank",
    note = "pass `x.view().into_dyn()`, whose rank is checked at run time"
)]
pub trait AxesOf<S> {
    /// The axes as a forward list.
    type List;
}
#[diagnostic::do_not_recommend]
impl<Any, S: Listed<Forwards = List>, List> AxesOf<S> for Any {
    type List = List;
}

/// The end of a forward list, whose rank the rule `R` judges.
pub trait Ranked<R> {
    /// A `Pass`, or the mistake of a wrong rank.
    type Verdict;
}
impl<R> Ranked<R> for DynRank {
    type Verdict = Pass<((), ())>;
}
impl<const RANK: usize, C: Class, R, E: Effect<Const<RANK>, (), (), 0>> Ranked<R> for End<RANK>
where
    Const<RANK>: Settled<Class = C>,
    R: Rule<Effect<C, Shrink> = E>,
{
    type Verdict = E::Verdict;
}

/// Hands a list on once the rule for the rank has passed.
pub trait Opens<List> {
    /// The same list.
    type List;
}
impl<List, Out> Opens<List> for ((), Out) {
    type List = List;
}

/// A forward list that is not empty.
pub trait First {
    /// Its first axis.
    type Axis;
    /// The others.
    type Rest;
}
impl<const AXIS: usize, A, Tail> First for Slot<AXIS, A, Tail> {
    type Axis = A;
    type Rest = Tail;
}
impl First for DynRank {
    type Axis = usize;
    type Rest = Self;
}

/// A backward list, put after the backward list `Earlier`.
pub trait Onto<Earlier> {
    /// Both.
    type List;
}
impl<Earlier> Onto<Earlier> for () {
    type List = Earlier;
}
impl<Earlier, A, Tail: Onto<Earlier>> Onto<Earlier> for (A, Tail) {
    type List = (A, Tail::List);
}
impl<Earlier> Onto<Earlier> for DynRank {
    type List = Self;
}

/// Any product past the table is replaced with this number, so that the types stay short.
type Beyond = C1<R64>;

/// A backward list whose extents are all in the table.
pub trait Factors {
    /// Their product, or `Beyond`.
    type Number;
}
impl Factors for () {
    type Number = U1;
}
impl<A: MaybeNamed<Dim: Known<Number = N>>, N, Tail: Factors> Factors for (A, Tail)
where
    N: Mul<Tail::Number, Output: Min<Beyond>>,
{
    type Number = Minimum<Prod<N, Tail::Number>, Beyond>;
}

/// A forward list whose first extent is in the table, as the product of `Sizes` is.
pub trait Measure<Sizes> {
    /// A `Pass` of the rest of the list with the quotient, or a mistake.
    type Divided;
    /// A `Pass` of the rest of the list with the axis, or a mistake.
    type Compared;
}
impl<const AXIS: usize, const N: usize, const SIZE: usize, A, Tail, Sizes, U, D, Pair, Chosen>
    Measure<Sizes> for Slot<AXIS, A, Tail>
where
    A: MaybeNamed<Dim = Const<N>>,
    Const<N>: Known<Number = U>,
    Sizes: Factors<Number = D>,
    D: ToDim<Dim = Const<SIZE>>,
    U: Divide<D, Output = Pair> + IsEqual<D>,
    Pair: Divides<Tail, Mistake<BadQuotient<SIZE>, AXIS, N>>,
    Eq<U, D>: Choose<Pass<(Tail, A)>, Mistake<BadProduct<SIZE>, AXIS, N>, Chosen = Chosen>,
{
    type Divided = Pair::Verdict;
    type Compared = Chosen;
}

/// The pair of a quotient and a remainder.
pub trait Divides<Rest, Otherwise> {
    /// A `Pass` of `Rest` with the quotient if there is no remainder.
    type Verdict;
}
impl<Quotient: ToDim, Rest, Otherwise> Divides<Rest, Otherwise> for (Quotient, UTerm) {
    type Verdict = Pass<(Rest, Quotient::Dim)>;
}
impl<Quotient, High, Bit, Rest, Otherwise> Divides<Rest, Otherwise>
    for (Quotient, UInt<High, Bit>)
{
    type Verdict = Otherwise;
}
