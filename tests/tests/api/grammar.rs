//! Each kind of item of `t!`, with values known at compile time and at run time.

use crate::typed;
use proptest::prelude::*;
use rankwise::prelude::*;
use rankwise::{Error, Span};
use rankwise_tests::{counting, seeded};

#[test]
fn each_spelling_means_what_it_means_at_home() {
    let x = counting(shape![6]);
    assert_eq!(typed::<shape![0]>(x.slice(t![1:4:-1])), [0; 0]);
    assert_eq!(typed::<shape![3]>(x.slice(t![4:1:-1])), [4, 3, 2]);
    assert_eq!(typed::<shape![2]>(x.slice(t![:3:-1])), [5, 4]);
    assert_eq!(typed::<shape![3]>(x.slice(t![1..4;-1])), [3, 2, 1]);
    assert_eq!(typed::<shape![3]>(x.slice(t![..;-2])), [5, 3, 1]);
    assert_eq!(typed::<shape![6]>(x.slice(t![..=-1])), [0, 1, 2, 3, 4, 5]);
    assert_eq!(typed::<shape![2]>(x.slice(t![-3..+2])), [3, 4]);
    assert_eq!(typed::<shape![2]>(x.slice(t![-4..=3])), [2, 3]);
    assert_eq!(typed::<shape![3]>(x.slice(t![None:None:2])), [0, 2, 4]);
}

#[test]
fn rust_ranges_with_bounds_on_one_side_are_static_on_any_extent() {
    let x = counting::<Rank<1>>([9]);
    assert_eq!(typed::<shape![2]>(x.slice(t![1..3])), [1, 2]);
    assert_eq!(typed::<shape![3]>(x.slice(t![..=6;3])), [0, 3, 6]);
    assert_eq!(typed::<shape![2]>(x.slice(t![-2..])), [7, 8]);
    assert_eq!(typed::<shape![2]>(x.slice(t![-3..-1;-1])), [7, 6]);
    assert_eq!(typed::<shape![_]>(x.slice(t![6..-1])), [6, 7]);
    assert_eq!(typed::<shape![_]>(x.slice(t![1:3])), [1, 2]);
}

#[test]
fn only_the_whole_axis_and_its_reversal_keep_a_large_dim() {
    let x = counting(shape![5000]);
    assert_eq!(typed::<shape![5000]>(x.slice(t![:]))[0], 0);
    assert_eq!(typed::<shape![5000]>(x.slice(t![::-1]))[0], 4999);
    assert_eq!(typed::<shape![5000]>(x.slice(t![..;-1]))[0], 4999);
    assert_eq!(typed::<shape![_]>(x.slice(t![1..])).len(), 4999);
    assert_eq!(typed::<shape![_]>(x.slice(t![::2])).len(), 2500);
    assert_eq!(typed::<shape![4500]>(x.slice(t![..4500])).len(), 4500);
    assert!(x.try_slice(t![5000]).is_err());
}

#[test]
fn constants_in_braces_are_static_in_two_places() {
    const N: usize = 3;
    let (x, start) = (counting(shape![8]), 2);
    assert_eq!(typed::<shape![3]>(x.slice(t![start..+{N}])), [2, 3, 4]);
    assert_eq!(typed::<shape![3]>(x.slice(t![-3..+{N}])), [5, 6, 7]);
    assert_eq!(
        typed::<shape![6]>(x.slice(t![..{ 2 * N }])),
        [0, 1, 2, 3, 4, 5]
    );
    assert_eq!(typed::<shape![2]>(x.slice(t![..{N};-2])), [2, 0]);
    assert_eq!(typed::<shape![_]>(x.slice(t![..N])), [0, 1, 2]);
    assert_eq!(typed::<shape![_]>(x.slice(t![1..{ N }])), [1, 2]);
    assert_eq!(typed::<shape![_]>(x.slice(t![1..+N])), [1, 2, 3]);
}

#[test]
fn run_time_values_have_any_integer_type() {
    let x = counting(shape![6]);
    let (a, b, step) = (1_u8, -1_i128, 2_i16);
    assert_eq!(typed::<shape![_]>(x.slice(t![a..b;step])), [1, 3]);
    assert_eq!(x.slice(t![a::2]).to_vec(), [1, 3, 5]);
    assert_eq!(x.slice(t![::step]).to_vec(), [0, 2, 4]);
    assert_eq!(x.slice(t![a: :step]).to_vec(), [1, 3, 5]);
    assert_eq!(x.slice(t![b: :-step]).to_vec(), [5, 3, 1]);
    assert_eq!(x.slice(t![(a + 1)..a * 4]).to_vec(), [2, 3]);
    assert_eq!(
        x.slice(t![usize::MIN:u8::MAX:<u8>::from(true) + 3])
            .to_vec(),
        [0, 4]
    );
    assert_eq!(
        x.slice(t![std::cmp::min::<u8>(a, 9)
            ..size_of::<(u8, u8)>()
                + std::collections::HashMap::<u8, u8>::from([(0, 0)]).len()])
            .to_vec(),
        [1, 2]
    );
    for i in 0..3 {
        assert_eq!(x.slice(t![i])[[]], i64::from(i));
    }
}

#[test]
fn an_unsigned_value_never_counts_from_the_end() {
    let x = counting(shape![6]);
    let error = x.try_slice(t![usize::MAX]).unwrap_err();
    assert!(matches!(error, Error::IndexOutOfBounds { index, .. } if index == usize::MAX as i128));
    assert!(x.try_slice(t![..u64::MAX]).is_err() && x.try_slice(t![..=u128::MAX]).is_err());
    assert_eq!(x.slice(t![:usize::MAX]).len(), 6);
}

#[test]
fn a_variable_can_hold_a_range() {
    let x = counting(shape![2, 6]);
    let (rows, columns, all, span) = (1.., 1..=4_usize, .., Span::numpy(None, None, -3));
    assert_eq!(typed::<shape![_, _]>(x.slice(t![rows, columns;2])), [7, 9]);
    assert_eq!(typed::<shape![2, _]>(x.slice(t![all, span])), [5, 2, 11, 8]);
}

#[test]
fn expressions_are_evaluated_once_from_left_to_right() {
    let mut calls = Vec::new();
    let mut note = |value: i32| {
        calls.push(value);
        value
    };
    let x = counting(shape![9, 9, 9, 9]);
    assert_eq!(
        x.slice(t![note(0), note(1)..note(2);note(3), note(4):note(5):note(6), note(7)..+note(1)])
            .len(),
        1
    );
    x.pad(pad![note(2), (note(0), note(1)), ...], PadMode::Edge);
    assert_eq!(calls, [0, 1, 2, 3, 4, 5, 6, 7, 1, 2, 0, 1]);
}

#[test]
fn the_ellipsis_and_new_axes_land_in_place() {
    let x = counting(shape![2, 3, 4]);
    assert_eq!(
        typed::<shape![1, 2, 3, 1]>(x.slice(t![None, ..., -1, None])),
        [3, 7, 11, 15, 19, 23]
    );
    assert_eq!(
        typed::<shape![1, 1]>(x.slice(t![1, None, 2, ..., None, 3])),
        [23]
    );
    assert_eq!(
        typed::<DynRank>(x.view().into_dyn().slice(t![..., None, 1, None, 2])),
        [6, 18]
    );
    assert_eq!(
        x.view()
            .into_dyn()
            .slice(t![None, None, None, None, None, None, ..., None])
            .rank(),
        10
    );
}

#[test]
fn a_slice_is_a_value() {
    fn crop() -> Slice<shape![_, 4], shape![2, 3]> {
        t![..2, 1..]
    }
    let stored = t![-1, ::2];
    let x = counting::<shape![_, 4]>([3, 4]);
    assert_eq!(
        [stored; 2].map(|slice| x.slice(slice).to_vec()),
        [[8, 10], [8, 10]]
    );
    assert_eq!(x.slice(crop()).to_vec(), [1, 2, 3, 5, 6, 7]);
}

#[test]
fn text_has_the_same_grammar() {
    let x = counting::<DynRank>([4, 6]);
    let parsed = |text: &str| x.slice(text.parse().unwrap());
    assert_eq!(parsed("1:-1, ..., ::2"), x.slice(t![1:-1, ..., ::2]));
    assert_eq!(
        parsed(" 1..=2;-1 , None, -4..+2, "),
        x.slice(t![1..=2;-1, None, -4..+2])
    );
    assert_eq!(parsed("..,..-1;2"), x.slice(t![.., ..-1;2]));
    assert_eq!(
        parsed("-1, :999999999999999999999999999999999999999999:"),
        x.slice(t![-1])
    );
    assert_eq!((parsed(""), parsed("()")), (x.view(), x.view()));

    for (text, at) in [
        ("1,,2", 2),
        ("1 2", 2),
        ("::0", 2),
        ("..=", 3),
        ("1.5", 1),
        ("..., ...", 5),
        ("0:1:2:3", 5),
        ("é", 0),
        ("1..+", 4),
    ] {
        let error = text.parse::<Slice<DynRank, DynRank>>().unwrap_err();
        assert!(
            matches!(error, Error::Syntax { position, .. } if position == at),
            "{text}: {error}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn rust_ranges_agree_with_ndarray(extent in 0..9_isize, a in -10..10_isize, b in -10..10_isize, step in -4..5_isize, inclusive: bool) {
        let x = counting::<Rank<1>>([extent.unsigned_abs()]);
        let ours = if inclusive { x.try_slice(t![a..=b;step]) } else { x.try_slice(t![a..b;step]) };
        let place = |bound: isize| if bound < 0 { bound + extent } else { bound };
        let (low, high) = (place(a), place(b) + isize::from(inclusive));
        if step != 0 && 0 <= low && low <= high && high <= extent {
            let peer = ndarray::Array::from(x.to_vec());
            let theirs = if inclusive { peer.slice(ndarray::s![a..=b;step]) } else { peer.slice(ndarray::s![a..b;step]) };
            prop_assert_eq!(ours.unwrap().to_vec(), theirs.to_vec());
        } else {
            prop_assert!(ours.is_err());
        }
    }

    #[test]
    fn disjoint_slices_are_refused_exactly_when_they_share_an_element(bounds in [0..24_isize, 0..24, 0..24, 0..24], steps in [-7..8_isize, -7..8]) {
        let ([a, b, c, d], [first, second]) = (bounds, steps.map(|step| if step == 0 { 1 } else { step }));
        let mut x = counting::<Rank<1>>([23]);
        let taken = x.slice(t![a:b:first]).to_vec();
        let shared = x.slice(t![c:d:second]).iter().any(|element| taken.contains(element));
        let mut slices = x.disjoint_slices();
        slices.slice_mut(t![a:b:first]);
        prop_assert_eq!(slices.try_slice_mut(t![c:d:second]).is_err(), shared);
    }
}

#[test]
fn any_number_of_disjoint_slices_are_remembered() {
    let mut x = Tensor2::zeros([12, 2]);
    let mut slices = x.disjoint_slices();
    let mut rows: Vec<_> = (0..12).map(|i| slices.slice_mut(t![i, 0])).collect();
    assert!(matches!(
        slices.try_slice_mut(t![10..]),
        Err(Error::Overlap {
            first: 10,
            second: 12,
            ..
        })
    ));
    slices.slice_mut(t![.., 1]).fill(1);
    rows.iter_mut().for_each(|row| row.fill(2));
    assert_eq!(x, Tensor::from([2, 1]).broadcast([12, 2]));
}

#[test]
fn more_than_eight_items_keep_their_order() {
    let x = counting::<DynRank>([2; 11]);
    let last = x.slice(t![0, 0, 0, 0, 0, 0, 0, 0, 1, None, 0, ::-1]);
    assert_eq!(last, Tensor::from([[5, 4]]));
    let padded = x.pad(pad![0, 0, 0, 0, 0, 0, 0, 0, 1, ..., (0, 1)], PadMode::Edge);
    assert_eq!(padded.extents()[7..], [2, 4, 2, 3]);
}
