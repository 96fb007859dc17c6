//! Concat, stack and roll.

use crate::typed;
use rankwise::prelude::*;
use rankwise::{Error, try_concat, try_stack};
use rankwise_tests::counting;

#[test]
fn static_extents_add() {
    let x = counting(shape![2, 3]);
    let three = concat(
        Axis::<1>,
        (x.slice(t![.., -1..]), &x, x.slice(t![::-1, ..0])),
    );
    assert_eq!(
        typed::<shape![2, 4]>(three.view()),
        [2, 0, 1, 2, 5, 3, 4, 5]
    );
    assert_eq!(
        typed::<shape![6, 3]>(concat(Axis::<0>, [&x, &x, &x]).view())[5..8],
        [5, 0, 1]
    );
    assert_eq!(
        typed::<shape![_, 3]>(concat(Axis::<0>, &vec![x.view(); 2]).view()).len(),
        12
    );
    assert_eq!(
        typed::<shape![_, 3]>(concat(Axis::<0>, (&x, x.view().erase())).view()).len(),
        12
    );
    let long = counting(shape![4096]);
    assert_eq!(
        typed::<shape![_]>(concat(Axis::<0>, (&long, long.slice(t![..1]))).view())[4095..],
        [4095, 0]
    );
}

#[test]
fn stack_counts_its_parts() {
    let x = counting(shape![2]);
    assert_eq!(
        typed::<shape![2, 3]>(stack(Axis::<1>, (&x, x.flip(0), &x)).view()),
        [0, 1, 0, 1, 0, 1]
    );
    assert_eq!(
        typed::<shape![_, 2]>(stack(Axis::<0>, &[x.view(), x.flip(0)][..]).view()),
        [0, 1, 1, 0]
    );
    assert_eq!(
        typed::<shape![2]>(stack(Axis::<0>, [View::scalar(&7), View::scalar(&8)]).view()),
        [7, 8]
    );
}

#[test]
fn parts_that_disagree_are_refused() {
    let (x, none) = (counting::<Rank<2>>([2, 3]), Vec::<View2<i64>>::new());
    assert!(matches!(
        try_concat(0, (&x, x.transpose())),
        Err(Error::ExtentMismatch {
            axis: 1,
            expected: 3,
            found: 2,
            ..
        })
    ));
    assert!(matches!(
        try_stack(0, (&x, x.transpose())),
        Err(Error::ExtentMismatch {
            axis: 0,
            expected: 2,
            found: 3,
            ..
        })
    ));
    assert!(matches!(
        try_concat(0, (x.view().into_dyn(), x.slice(t![0]))),
        Err(Error::RankMismatch { .. })
    ));
    assert!(
        try_concat(0, &none).is_err()
            && try_stack(0, &none).is_err()
            && try_concat(2, [&x]).is_err()
    );
}

#[test]
fn roll_wraps_by_any_shift() {
    let x = counting(shape![2, 3]);
    assert_eq!(
        typed::<shape![2, 3]>(x.roll(Axis::<1>, 1).view()),
        [2, 0, 1, 5, 3, 4]
    );
    assert_eq!(x.roll(1, -8), x.roll(1, 1));
    assert_eq!(x.roll(0, isize::MIN), x);
    assert!(x.slice(t![..0]).roll(0, 3).is_empty());
}
