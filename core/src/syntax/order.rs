//! The type of the result of an `axes![..]`.

use crate::layout::{Permutation, permutation};
use crate::shape::check::count::HasAxes;
use crate::shape::check::list::{Push, ToShape};
use crate::shape::check::verdict::Holds;
use crate::shape::{AxisOf, Const, DynRank, Shape};

/// Picks axes of an `S`. `Self` is a backward list of selectors.
pub trait Pick<S> {
    /// The axes, as a backward list.
    type List;

    /// Writes the positions to the end of `numbers`.
    fn numbers(self, numbers: &mut [i128]);
}

impl<S: Shape<Rank: EmptyList>> Pick<S> for () {
    type List = <S::Rank as EmptyList>::List;

    #[inline(always)]
    fn numbers(self, _: &mut [i128]) {}
}

impl<S: Shape, A: AxisOf<S>, Earlier: Pick<S, List: Push<A::Picked>>> Pick<S> for (A, Earlier) {
    type List = <Earlier::List as Push<A::Picked>>::List;

    #[inline(always)]
    fn numbers(self, numbers: &mut [i128]) {
        if let Some((last, earlier)) = numbers.split_last_mut() {
            *last = self.0.number();
            self.1.numbers(earlier);
        }
    }
}

/// Implemented for a shape's `Rank`. It gives the empty list to which the picked axes are added.
pub trait EmptyList {
    /// `()`, or `DynRank`.
    type List;
}
impl<const RANK: usize> EmptyList for Const<RANK> {
    type List = ();
}
impl EmptyList for usize {
    type List = DynRank;
}

/// The value of an `axes!` with `COUNT` items, which are given as a backward list of selectors.
#[inline(always)]
pub fn order<const COUNT: usize, In, Out, Selectors, Counted>(
    selectors: Selectors,
) -> Permutation<In, Out>
where
    In: Shape + HasAxes<COUNT, Counted = Counted>,
    Selectors: Pick<Counted, List: ToShape<Verdict: Holds<Value = Out>>>,
{
    let mut numbers = [0; COUNT];
    selectors.numbers(&mut numbers);
    permutation(&numbers)
}
