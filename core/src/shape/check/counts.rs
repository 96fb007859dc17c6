//! The arithmetic behind `Extent`, for `usize`, constants and symbols.

use super::arithmetic::{AtLeast, Bit, Nat, Negative};
use crate::shape::dim::{Const, Dim, Plain};
use crate::shape::extent::{Extent, Lazy, Reader};
use crate::shape::named::AxisName;
use crate::shape::symbols::{Added, Divided, Minus, Multiplied, Plus, Sym};
use core::marker::PhantomData;
use typenum::{B0, B1, U0, U1, U64, U4096};

/// The largest offset that is followed in one step. The compiler counts it off one by one.
pub type Reach = U64;

/// An `Extent` that is not generic.
#[diagnostic::on_unimplemented(
    message = "the compiler cannot follow arithmetic on the extent `{Self}`",
    label = "a generic constant, or one above 4096",
    note = "pick the axis with a plain number, or make the extent a symbol with `into_shape()`"
)]
pub trait Counts: Dim {
    /// One more.
    type Next: Counts<Previous = Self>;
    /// One less.
    type Previous: Counts<Next = Self>;
    /// A constant as a typenum number, and `Negative` for any other extent.
    type Number: Nat;
    /// `usize` for `usize`, since any operation on it gives that, and `Result` for the others.
    type Follow<Result: Lazy>: Extent;
}

/// `Counts` without its supertraits, which rustc would otherwise prove for each entry of the table.
pub trait Link {
    /// One more.
    type Next: Link;
    /// One less.
    type Previous: Link;
    /// `Self`.
    type Dim: Counts<Next = <Self::Next as Link>::Dim, Previous = <Self::Previous as Link>::Dim>;
}
impl<D: Counts> Link for D {
    type Next = D::Next;
    type Previous = D::Previous;
    type Dim = D;
}

#[diagnostic::do_not_recommend]
impl Counts for usize {
    type Next = usize;
    type Previous = usize;
    type Number = Negative;
    type Follow<Result: Lazy> = usize;
}

/// What `Sym` may hold.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the name of a symbol",
    note = "declare it with `axis_names!`, or write `type` in place of `dyn` for a generic extent"
)]
pub trait Term: Plain + Default {}
#[diagnostic::do_not_recommend]
impl<N: AxisName> Term for N {}
#[diagnostic::do_not_recommend]
impl<A: Dim, B: Dim> Term for Added<A, B> {}
#[diagnostic::do_not_recommend]
impl<A: Dim, B: Dim> Term for Multiplied<A, B> {}
#[diagnostic::do_not_recommend]
impl<A: Dim, B: Dim> Term for Divided<A, B> {}

/// The `E` of a `Plus<E, K>`.
pub trait Floor: Plain + Default {
    /// `E + 0`.
    type Dim: Counts<Next = Plus<Self, 1>>;
}
/// The `E` of a `Minus<E, K>`.
pub trait Ceiling: Plain + Default {
    /// `E - 0`.
    type Dim: Counts<Previous = Minus<Self, 1>>;
}
impl<E: Term> Floor for E {
    type Dim = Sym<E>;
}
impl<E: Term> Ceiling for E {
    type Dim = Sym<E>;
}
// Each step must have an inverse, so counting can never stop. Past the ends of the table, and past
// the largest offset that has an impl, it starts again from 1.
impl Floor for Const<4096> {
    type Dim = Self;
}
impl Ceiling for Const<0> {
    type Dim = Self;
}
impl<E: Floor> Floor for Plus<E, 32> {
    type Dim = Self;
}
impl<E: Ceiling> Ceiling for Minus<E, 32> {
    type Dim = Self;
}

macro_rules! counts {
    ($bound:ident: $previous:ty, $own:ty, $next:ty) => {
        #[diagnostic::do_not_recommend]
        impl<E: $bound> Counts for $own {
            type Next = $next;
            type Previous = $previous;
            type Number = Negative;
            type Follow<Result: Lazy> = Result::Dim;
        }
    };
    ($less:literal $own:literal) => {
        counts!(Floor: Plus<E, $less>, Plus<E, $own>, Plus<Self, 1>);
        counts!(Ceiling: Minus<Self, 1>, Minus<E, $own>, Minus<E, $less>);
    };
    ($less:literal $own:literal $more:literal $($rest:literal)*) => {
        counts!(Floor: Plus<E, $less>, Plus<E, $own>, Plus<E, $more>);
        counts!(Ceiling: Minus<E, $more>, Minus<E, $own>, Minus<E, $less>);
        counts!($own $more $($rest)*);
    };
}
counts!(Term: Minus<E, 1>, Sym<E>, Plus<E, 1>);
counts!(Floor: E::Dim, Plus<E, 1>, Plus<E, 2>);
counts!(Ceiling: Minus<E, 2>, Minus<E, 1>, E::Dim);
counts!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32);

macro_rules! offsets {
    ($($up:ident $down:ident after $below:ty, $above:ty;)*) => {$(
        type $up = <$below as Counts>::Next;
        type $down = <$above as Counts>::Previous;
    )*};
}

#[diagnostic::do_not_recommend]
impl<D: Counts> Extent for D {
    offsets! {
        Plus1 Minus1 after D, D;
        Plus2 Minus2 after Self::Plus1, Self::Minus1;
        Plus3 Minus3 after Self::Plus2, Self::Minus2;
        Plus4 Minus4 after Self::Plus3, Self::Minus3;
        Plus5 Minus5 after Self::Plus4, Self::Minus4;
        Plus6 Minus6 after Self::Plus5, Self::Minus5;
        Plus7 Minus7 after Self::Plus6, Self::Minus6;
        Plus8 Minus8 after Self::Plus7, Self::Minus7;
    }

    type AddedTo<L: Extent> =
        D::Follow<If<Within<D::Number, U0, Reach>, Raised<L, D::Number>, LeftPlus<L, D>>>;
    type Multiplying<L: Extent> = D::Follow<If<IsOne<D>, Just<L>, LeftTimes<L, D>>>;
    type Dividing<L: Extent> = D::Follow<If<IsOne<D>, Just<L>, LeftDividedBy<L, D>>>;

    type Plus<R: Extent> = D::Follow<R::ReadBy<Pending<Add, D, R, U0>>>;
    type Times<R: Extent> = D::Follow<R::ReadBy<Pending<Multiply, D, R, U0>>>;
    type DividedBy<R: Extent> = D::Follow<R::ReadBy<Pending<Divide, D, R, U0>>>;
    type ReadBy<R: Reader> = <D::Number as Nat>::ReadBy<R>;
}

/// `L + R`.
pub type SumOf<L, R> = <R as Extent>::AddedTo<L>;
/// `L * R`.
pub type ProductOf<L, R> = <R as Extent>::Multiplying<L>;
/// `L / R`, rounded down.
pub type QuotientOf<L, R> = <R as Extent>::Dividing<L>;

/// Whether `Low <= N <= High`.
pub type Within<N, Low, High> = <AtLeast<N, Low> as Bit>::Pick<AtLeast<High, N>, B0>;
type IsOne<D> = Within<<D as Counts>::Number, U1, U1>;

/// `Add`, `Multiply` or `Divide`.
pub trait Operation {
    /// The result for two numbers.
    type Number<L: Nat, R: Nat>: Nat;
    /// The result as a new term.
    type Term<L: Dim, R: Dim>: Extent;
    /// The result for a constant and a symbol.
    type AfterConstant<L: Extent, R: Extent>: Extent;
    /// The result for any two extents.
    type Of<L: Extent, R: Extent>: Extent;
}

/// `+`.
pub struct Add;
impl Operation for Add {
    type Number<L: Nat, R: Nat> = L::Plus<R>;
    type Term<L: Dim, R: Dim> = Sym<Added<L, R>>;
    type AfterConstant<L: Extent, R: Extent> = SumOf<R, L>;
    type Of<L: Extent, R: Extent> = SumOf<L, R>;
}

/// `*`.
pub struct Multiply;
impl Operation for Multiply {
    type Number<L: Nat, R: Nat> = L::Times<R>;
    type Term<L: Dim, R: Dim> = Sym<Multiplied<L, R>>;
    type AfterConstant<L: Extent, R: Extent> = ProductOf<R, L>;
    type Of<L: Extent, R: Extent> = ProductOf<L, R>;
}

/// `/`.
pub struct Divide;
impl Operation for Divide {
    type Number<L: Nat, R: Nat> = L::Quotient<R>;
    type Term<L: Dim, R: Dim> = Sym<Divided<L, R>>;
    type AfterConstant<L: Extent, R: Extent> = Self::Term<L, R>;
    type Of<L: Extent, R: Extent> = QuotientOf<L, R>;
}

/// An operation on two extents that are neither generic nor `usize`. It reads the digits of `R`
/// into `Number`.
pub struct Pending<Op, L, R, Number>(PhantomData<(Op, L, R, Number)>);
impl<Op: Operation, L: Counts, R: Extent, Number: Nat> Reader for Pending<Op, L, R, Number> {
    type Zero = Pending<Op, L, R, Number::Push<B0>>;
    type One = Pending<Op, L, R, Number::Push<B1>>;
    type Unknown = Pending<Op, L, R, Negative>;
}
impl<Op: Operation, L: Counts, R: Extent, Number: Nat> Lazy for Pending<Op, L, R, Number> {
    type Dim = <<L::Number as Nat>::Exists as Bit>::Force<
        If<Number::Exists, Computed<Op, L::Number, Number>, AfterConstant<Op, L, R>>,
        NewTerm<Op, L, R>,
    >;
}

/// A reader of the number `N` that gives the constant `64 * N`. The table has the impls.
pub struct Row<const N: usize>;

macro_rules! lazy {
    ($($name:ident<$($parameter:ident: $bound:ident),*> = $dim:ty;)*) => {$(
        #[doc = concat!("`", stringify!($dim), "`, when it is asked for.")]
        pub struct $name<$($parameter),*>(PhantomData<($($parameter,)*)>);
        impl<$($parameter: $bound),*> Lazy for $name<$($parameter),*> {
            type Dim = $dim;
        }
    )*};
}
lazy! {
    If<Test: Bit, Then: Lazy, Else: Lazy> = Test::Force<Then, Else>;
    Just<D: Extent> = D;
    Raised<D: Extent, K: Nat> = K::Up<D>;
    LeftPlus<L: Extent, R: Extent> = L::Plus<R>;
    LeftTimes<L: Extent, R: Extent> = L::Times<R>;
    LeftDividedBy<L: Extent, R: Extent> = L::DividedBy<R>;
    AfterConstant<Op: Operation, L: Extent, R: Extent> = Op::AfterConstant<L, R>;
    NewTerm<Op: Operation, L: Dim, R: Dim> = Op::Term<L, R>;
    Computed<Op: Operation, L: Nat, R: Nat> =
        <AtLeast<U4096, Op::Number<L, R>> as Bit>::Force<Constant<Op::Number<L, R>>, Just<usize>>;
    Constant<N: Nat> =
        <N::Remainder<U64> as Nat>::Up<<<N::Quotient<U64> as Nat>::ReadBy<Row<0>> as Lazy>::Dim>;
}
