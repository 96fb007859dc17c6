//! The compiler's arithmetic on extents agrees with the extents at run time, on generated chains of
//! operations. `generate/symbols.rs` writes the chains.

use Step::*;
use rankwise::symbols::{Added, Divided, Minus, Multiplied, Plus, Sym};
use rankwise::{Error, prelude::*, try_concat};

axis_names!(H);

/// What an operation does to an extent.
#[derive(Clone, Copy, Debug)]
enum Step {
    /// A NumPy slice that leaves out so many positions, and takes every so manyth of the rest.
    Clamp(usize, usize),
    /// The same as a Rust range or a trim.
    Cut(usize, usize),
    Pad(usize),
    Windows(usize, usize),
    /// Joins the chain's input to the end.
    Append,
    Repeat(usize),
    Pool(usize),
}

/// The extent after `steps`, or `None` if one is refused. Only `_` may clamp below its formula.
fn model(steps: &[Step], first: usize, may_clamp: bool) -> Option<usize> {
    let count = |from, to, step| (from..to).step_by(step).count();
    steps.iter().try_fold(first, |n, &step| match step {
        Clamp(left_out, step) => {
            (may_clamp || n + step > left_out).then(|| count(left_out, n, step))
        }
        Cut(left_out, step) => (n >= left_out).then(|| count(left_out, n, step)),
        Pad(width) => Some(n + width),
        Windows(size, step) => (n >= size).then(|| count(size, n + 1, step)),
        Append => Some(n + first),
        Repeat(times) => Some(n * times),
        Pool(size) => n.is_multiple_of(size).then_some(n / size),
    })
}

/// A type that stands for a number.
trait Formula {
    /// The number if `H` is `h`, or `None` for `_`.
    fn value(h: isize) -> Option<isize>;
}

macro_rules! formulas {
    ($h:ident: $([$($generics:tt)*] $formula:ty = $value:expr;)*) => {$(
        impl<$($generics)*> Formula for $formula {
            #[allow(unused_variables, reason = "a constant does not depend on it")]
            fn value($h: isize) -> Option<isize> {
                $value
            }
        }
    )*};
}
formulas! {
    h:
    [] usize = None;
    [] H = Some(h);
    [const N: usize] Const<N> = Some(N as isize);
    [E: Formula] Sym<E> = E::value(h);
    [E: Formula, const K: usize] Plus<E, K> = Some(E::value(h)? + K as isize);
    [E: Formula, const K: usize] Minus<E, K> = Some(E::value(h)? - K as isize);
    [A: Formula, B: Formula] Added<A, B> = Some(A::value(h)? + B::value(h)?);
    [A: Formula, B: Formula] Multiplied<A, B> = Some(A::value(h)? * B::value(h)?);
    [A: Formula, B: Formula] Divided<A, B> = Some(A::value(h)?.div_euclid(B::value(h)?));
}

type Chain<In, Out> = fn(View<u8, (In,)>) -> Result<(Out,), Error>;

/// Runs one chain on a symbol, on `_` and on the constant `N`.
fn check<
    FromSymbol: Dim + Formula,
    FromErased: Dim + Formula,
    FromConstant: Dim + Formula,
    const N: usize,
>(
    steps: &[Step],
    on_symbol: Chain<Sym<H>, FromSymbol>,
    on_erased: Chain<usize, FromErased>,
    on_constant: Chain<Const<N>, FromConstant>,
) {
    fn run<In: Dim, Out: Dim>(chain: Chain<In, Out>, extent: usize) -> Option<usize> {
        let result = chain(Tensor::zeros([extent]).view());
        result.ok().map(|(dim,)| dim.get())
    }

    assert_eq!(FromErased::value(0), None);
    for h in (0..40).chain([360, 5041]) {
        assert_eq!(run(on_erased, h), model(steps, h, true), "{steps:?} on {h}");
        let found = run(on_symbol, h);
        assert_eq!(found, model(steps, h, false), "{steps:?} on {h}");
        if let Some(extent) = found {
            assert_eq!(
                FromSymbol::value(h as isize),
                Some(extent as isize),
                "{steps:?} on {h}"
            );
        }
    }
    let found = run(on_constant, N);
    assert_eq!(found, model(steps, N, false), "{steps:?} on {N}");
    // A constant that has grown past the table may have become `_`.
    if let (Some(extent), Some(claimed)) = (found, FromConstant::value(0)) {
        assert_eq!(claimed, extent as isize, "{steps:?} on {N}");
    }
}

include!(concat!(env!("OUT_DIR"), "/symbol_chains.rs"));
