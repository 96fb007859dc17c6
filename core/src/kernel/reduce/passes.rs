//! The one loop that makes both passes of a reduction over [windows](crate::plan::pool). It joins
//! several shifted copies of a line, element by element.

use super::reducer::Reducer;
use crate::Scalar;
use crate::element::Kind;
use crate::kernel::addresses::Addresses;
use crate::kernel::vector::vectorized;
use crate::plan::loops::Pair;
use crate::plan::pool::MOST_TERMS;
use core::marker::PhantomData;

/// The work of one call of a pass. Element `i` of a line in the destination is the join of the
/// elements `i` at each of the `shifts` from that line in the source. Distances are in bytes.
///
/// A pass needs all those elements to be aligned, and to meet
/// [the contract](crate::kernel#the-contract).
#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    pub at: Addresses,
    pub len: usize,
    /// The loop from line to line.
    pub rows: Pair,
    pub shifts: &'a [isize],
    /// How many elements go into each finished result.
    pub count: usize,
}

/// The passes for one reducer and one type of element.
pub(crate) struct Passes {
    /// Joins elements into terms.
    pub(super) first: unsafe fn(&Lines),
    /// Joins terms into finished results.
    pub(super) second: unsafe fn(&Lines),
    /// The bytes of an element, of a term and of a result.
    pub(super) sizes: [usize; 3],
    pub(super) most_terms: usize,
}

impl Passes {
    /// Terms leave out the extra half of a state. So there are no passes for reducers that cannot
    /// do without it even on a few elements: positions, and the carries of 64-bit integers.
    #[inline]
    pub fn of<T: Scalar, R: Reducer<T>>() -> Option<Self> {
        if const {
            let is_wide_integer = size_of::<T>() == 8 && !matches!(T::KIND, Kind::Float);
            R::NEEDS_POSITIONS || (R::USES_EXTRA && is_wide_integer)
        } {
            None
        } else if const { R::OF_SMALL_SUM.is_some() } {
            Some(Self::through::<T, R, SmallSum>())
        } else {
            Some(Self::through::<T, R, MainHalf>())
        }
    }

    #[inline]
    fn through<T: Scalar, R: Reducer<T>, K: Terms<T, R>>() -> Self {
        Self {
            first: pass::<First<T, R, K>>,
            second: if const { R::PICKS_ELEMENT } {
                pass::<First<T, R, K>>
            } else {
                pass::<Second<T, R, K>>
            },
            sizes: [size_of::<T>(), size_of::<K::Term>(), size_of::<R::Output>()],
            // Any sum of `f64`s adds up to 16 in a row without tracking the rounding error.
            most_terms: match T::KIND {
                Kind::Float if R::USES_EXTRA => 16,
                _ => MOST_TERMS,
            },
        }
    }
}

/// How the elements of a window are kept while they are joined. A term has no padding.
trait Terms<T: Scalar, R: Reducer<T>> {
    type Term: Copy;

    fn of(x: T) -> Self::Term;
    fn join(a: Self::Term, b: Self::Term) -> Self::Term;
    fn value(term: Self::Term) -> R::Value;
}

enum MainHalf {}

impl<T: Scalar, R: Reducer<T>> Terms<T, R> for MainHalf {
    type Term = R::Value;

    #[inline(always)]
    fn of(x: T) -> R::Value {
        R::of_few(&[x], 0, 0).0
    }
    #[inline(always)]
    fn join(a: R::Value, b: R::Value) -> R::Value {
        R::then((a, Default::default()), (b, Default::default())).0
    }
    #[inline(always)]
    fn value(term: R::Value) -> R::Value {
        term
    }
}

/// A window of integers of up to 16 bits has a sum that fits 32, and a vector holds twice as many of
/// those.
enum SmallSum {}

impl<T: Scalar, R: Reducer<T>> Terms<T, R> for SmallSum {
    type Term = i32;

    #[inline(always)]
    fn of(x: T) -> i32 {
        x.cast_to()
    }
    #[inline(always)]
    fn join(a: i32, b: i32) -> i32 {
        const { assert!(MOST_TERMS * MOST_TERMS <= 1 << 15) };
        a + b
    }
    #[inline(always)]
    fn value(term: i32) -> R::Value {
        R::OF_SMALL_SUM.expect("only sums have such terms")(term)
    }
}

/// What a pass does with each element.
trait Pass {
    type In: Copy;
    type Term: Copy;
    type Out;

    fn take(x: Self::In) -> Self::Term;
    fn join(a: Self::Term, b: Self::Term) -> Self::Term;
    fn give(term: Self::Term, count: usize) -> Self::Out;
}

struct First<T, R, K>(PhantomData<(T, R, K)>);

impl<T: Scalar, R: Reducer<T>, K: Terms<T, R>> Pass for First<T, R, K> {
    type In = T;
    type Term = K::Term;
    type Out = K::Term;

    #[inline(always)]
    fn take(x: T) -> K::Term {
        K::of(x)
    }
    #[inline(always)]
    fn join(a: K::Term, b: K::Term) -> K::Term {
        K::join(a, b)
    }
    #[inline(always)]
    fn give(term: K::Term, _: usize) -> K::Term {
        term
    }
}

struct Second<T, R, K>(PhantomData<(T, R, K)>);

impl<T: Scalar, R: Reducer<T>, K: Terms<T, R>> Pass for Second<T, R, K> {
    type In = K::Term;
    type Term = K::Term;
    type Out = R::Output;

    #[inline(always)]
    fn take(term: K::Term) -> K::Term {
        term
    }
    #[inline(always)]
    fn join(a: K::Term, b: K::Term) -> K::Term {
        K::join(a, b)
    }
    #[inline(always)]
    fn give(term: K::Term, count: usize) -> R::Output {
        // So few integers of up to 32 bits always have a sum that fits.
        R::finish((K::value(term), Default::default()), count).unwrap_or_default()
    }
}

/// # Safety
///
/// As [`Lines`] says, for the types of `P`.
unsafe fn pass<P: Pass>(lines: &Lines) {
    // SAFETY: the caller's guarantees are passed on.
    unsafe {
        if const { size_of::<P::Term>() == 1 } {
            in_groups::<P, 32, 8>(*lines);
        } else if const { size_of::<P::Term>() == 2 } {
            in_groups::<P, 16, 4>(*lines);
        } else if const { size_of::<P::Term>() == 4 } {
            in_groups::<P, 8, 4>(*lines);
        } else {
            in_groups::<P, 4, 2>(*lines);
        }
    }
}

/// Runs the pass in the largest groups that a line holds. A wide vector has `LANES` terms, and a
/// shorter line is taken `FEW` at a time, which needs no second copy for wide vectors.
///
/// # Safety
///
/// As for [`pass`].
#[inline(always)]
unsafe fn in_groups<P: Pass, const LANES: usize, const FEW: usize>(lines: Lines) {
    // SAFETY: the caller's guarantees are passed on, with a size that a line holds.
    unsafe {
        if lines.len >= LANES {
            vectorized(
                #[inline(always)]
                move || by_fours::<P, LANES, true>(lines),
            );
        } else if lines.len >= FEW {
            by_fours::<P, FEW, false>(lines);
        } else {
            for row in 0..lines.rows.extent {
                for col in 0..lines.len {
                    let at = lines.at.along(lines.rows, row).along(along::<P>(), col);
                    let mut term = take::<P, 1>(at, lines.shifts[0]);
                    for &shift in &lines.shifts[1..] {
                        join::<P, 1>(&mut term, at, shift);
                    }
                    give::<P, 1>(term, at, lines.count);
                }
            }
        }
    }
}

/// The step from one element of a line to the next.
#[inline(always)]
fn along<P: Pass>() -> Pair {
    let (dst, src) = (size_of::<P::Out>(), size_of::<P::In>());
    Pair::new(1, dst.cast_signed(), src.cast_signed())
}

/// Joins four groups of `N` neighbouring elements at a time. They are neighbours too, as far as a
/// line has whole fours. The groups that are left are taken from four lines each, and the last of a
/// line is moved back to end at its edge.
///
/// # Safety
///
/// As for [`pass`], with lines of at least `N` elements. Only if `IS_LONG` does it look for
/// whole fours.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn by_fours<P: Pass, const N: usize, const IS_LONG: bool>(lines: Lines) {
    let (Lines { len, rows, .. }, along) = (lines, along::<P>());
    let fours = if IS_LONG { len / (4 * N) } else { 0 };
    let (mut first, mut left) = (lines.at, rows.extent);
    while left > 0 {
        for line in 0..if IS_LONG { left.min(4) } else { 0 } {
            let mut at = first.along(rows, line);
            for _ in 0..fours {
                let nth = |nth: usize| at.along(along, nth * N);
                // SAFETY: these groups lie within one of the caller's lines.
                unsafe { join_four::<P, N>([at, nth(1), nth(2), nth(3)], &lines) };
                at = nth(4);
            }
        }
        for group in 4 * fours..len.div_ceil(N) {
            let at = first.along(along, (group * N).min(len - N));
            // If fewer than four lines are left, the last is done again.
            let nth = |nth: usize| at.along(rows, nth.min(left - 1));
            // SAFETY: each of these groups lies within one of the caller's lines.
            unsafe { join_four::<P, N>([at, nth(1), nth(2), nth(3)], &lines) };
        }
        (first, left) = (first.along(rows, 4), left.saturating_sub(4));
    }
}

/// Joins four groups in registers. They are written out one by one, because the compiler keeps in
/// memory what a loop that long works on.
///
/// # Safety
///
/// Each group is `N` elements of one of the `lines`.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn join_four<P: Pass, const N: usize>([a, b, c, d]: [Addresses; 4], lines: &Lines) {
    let first = lines.shifts[0];
    // SAFETY: the caller guarantees that each group can be read at each shift, and written.
    unsafe {
        let mut terms = (
            take::<P, N>(a, first),
            take::<P, N>(b, first),
            take::<P, N>(c, first),
            take::<P, N>(d, first),
        );
        for &shift in &lines.shifts[1..] {
            join::<P, N>(&mut terms.0, a, shift);
            join::<P, N>(&mut terms.1, b, shift);
            join::<P, N>(&mut terms.2, c, shift);
            join::<P, N>(&mut terms.3, d, shift);
        }
        give::<P, N>(terms.0, a, lines.count);
        give::<P, N>(terms.1, b, lines.count);
        give::<P, N>(terms.2, c, lines.count);
        give::<P, N>(terms.3, d, lines.count);
    }
}

/// # Safety
///
/// `N` elements can be read at `shift` bytes from the source.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn take<P: Pass, const N: usize>(at: Addresses, shift: isize) -> [P::Term; N] {
    // SAFETY: the caller guarantees it.
    let xs = unsafe { &*at.src.wrapping_offset(shift).cast::<[P::In; N]>() };
    let mut terms = [P::take(xs[0]); N];
    for lane in 0..N {
        terms[lane] = P::take(xs[lane]);
    }
    terms
}

/// # Safety
///
/// As for [`take`].
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn join<P: Pass, const N: usize>(terms: &mut [P::Term; N], at: Addresses, shift: isize) {
    // SAFETY: the caller guarantees that these can be read.
    let xs = unsafe { &*at.src.wrapping_offset(shift).cast::<[P::In; N]>() };
    for lane in 0..N {
        terms[lane] = P::join(terms[lane], P::take(xs[lane]));
    }
}

/// # Safety
///
/// `N` elements can be written at the destination.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn give<P: Pass, const N: usize>(terms: [P::Term; N], at: Addresses, count: usize) {
    let dst = at.dst.cast::<P::Out>();
    for (lane, &term) in terms.iter().enumerate() {
        // SAFETY: the caller guarantees that this can be written.
        unsafe { dst.add(lane).write(P::give(term, count)) };
    }
}
