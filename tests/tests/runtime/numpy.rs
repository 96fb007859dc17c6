//! What the corpus cannot spell: arrays of rank 0, and strided or huge inputs.

use crate::refusal;
use rankwise::Item;
use rankwise::numpy::{self, Index};
use rankwise::prelude::*;
use rankwise_tests::counting;

#[test]
fn arrays_of_rank_zero_are_integers_and_new_axes() {
    let x = counting::<Rank<2>>([2, 3]);
    let index = |items: &[Index]| numpy::index(&x, items).unwrap();
    assert_eq!(
        index(&[View::scalar(&-1_i64).into()]),
        Tensor::from([3, 4, 5])
    );
    assert_eq!(
        index(&[Item::from(..).into(), View::scalar(&true).into()]).extents(),
        [2, 1, 3]
    );
    assert_eq!(index(&[View::scalar(&false).into()]).extents(), [0, 2, 3]);
}

#[test]
fn reversed_and_transposed_views_are_read_and_written() {
    let mut x = counting::<Rank<2>>([2, 3]);
    let (rows, columns) = (Tensor::from([0_i64, 2]), Tensor::from([0_i64, 1]));
    let index = [(&rows).into(), (&columns).into()];
    let mut view = x.view_mut().transpose().flip(0);
    assert_eq!(numpy::index(&view, &index).unwrap().to_vec(), [2, 3]);
    numpy::assign(&mut view, &index, Tensor::from([-1, -2])).unwrap();
    assert_eq!(x.to_vec(), [0, 1, -1, -2, 4, 5]);
}

#[test]
fn errors_name_the_axis_of_the_input() {
    let (x, far) = (counting::<Rank<3>>([2, 3, 4]), Tensor::from([i64::MIN]));
    assert_eq!(
        refusal(numpy::index(
            &x,
            &[Item::NewAxis.into(), Item::Ellipsis.into(), (&far).into()]
        )),
        "numpy::index: index -9223372036854775808 is out of bounds for axis 2, whose extent is 4"
    );
    let many = View::scalar(&0_i64).broadcast([1 << 40, 1]);
    assert!(numpy::index(&x, &[many.into(), many.transpose().into()]).is_err());
}

#[test]
fn a_mask_repeats_against_a_column_of_indices() {
    // With few `true`s, and with too many to list.
    for columns in [3, 30, 15_000] {
        let x = counting::<Rank<2>>([3, columns]);
        let (rows, mask) = (
            Tensor::from([[2_i64], [0]]),
            Tensor1::from_fn([columns], |[j]| j % 3 == 1),
        );
        let picked = numpy::index(&x, &[(&rows).into(), (&mask).into()]).unwrap();
        assert_eq!(picked, x.slice(t![::-2, 1::3]).into_dyn());
    }
}
