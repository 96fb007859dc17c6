//! Many disjoint slices of one tensor.

use proptest::collection::vec;
use proptest::prelude::*;
use rankwise::Error;
use rankwise::prelude::*;
use rankwise_tests::{counting, seeded};

proptest! {
    #![proptest_config(seeded(40))]

    /// The model notes which slice has taken each element.
    #[test]
    fn a_refusal_names_the_first_slice_that_is_met(
        slices in vec(([0..30_isize, 0..30], [0..7_isize, 0..7], [1..5_isize, -4..0]), 200),
    ) {
        let positions = counting::<Rank<2>>([30, 30]);
        let (mut x, mut owners, mut taken) = (positions.clone(), [None; 900], 0);
        let mut lender = x.disjoint_slices();
        for ([y, x], [down, left], [step, back]) in slices {
            let slice = t![y : y + down : step, x : (x - left).max(0) : back];
            let elements = positions.slice(slice).cast::<usize>();
            let met = elements.iter().filter_map(|&element| owners[element]).min();
            match lender.try_slice_mut(slice) {
                Ok(_) => {
                    prop_assert_eq!(met, None);
                    elements.iter().for_each(|&element| owners[element] = Some(taken));
                    taken += 1;
                }
                Err(Error::Overlap { first, second, .. }) => prop_assert_eq!((Some(first), second), (met, taken)),
                Err(other) => panic!("{other}"),
            }
        }
    }
}

/// Comparing each pair of these would take minutes.
#[test]
fn rows_columns_and_interleaved_slices_in_any_order() {
    const COUNT: usize = 20_000;
    let mut x = Tensor2::<u8>::zeros([2 * COUNT, 2]);
    let shuffled = || (0..COUNT).map(|i| i * 7919 % COUNT);
    let mut lender = x.disjoint_slices();
    shuffled().for_each(|i| lender.slice_mut(t![i..;COUNT, 0]).fill(1));
    let mut columns = x.view_mut().transpose();
    let mut lender = columns.disjoint_slices();
    shuffled().for_each(|i| lender.slice_mut(t![1.., 2 * i..+2]).fill(2));
    assert!(lender.try_slice_mut(t![.., 12_345]).is_err());
    assert_eq!(x, Tensor::from([1, 2]).broadcast([2 * COUNT, 2]));
}
