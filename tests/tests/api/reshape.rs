//! Layout changes as views.

use crate::typed;
use proptest::prelude::*;
use rankwise::prelude::*;
use rankwise::{Error, Permutation};
use rankwise_tests::{counting, seeded};

#[test]
fn static_extents_are_carried_through() {
    let x = counting(shape![2, 3, 4]);
    assert_eq!(typed::<shape![4, 3, 2]>(x.transpose())[..4], [0, 12, 4, 16]);
    assert_eq!(
        typed::<shape![3, 4, 2]>(x.permute(axes![1, 2, 0]))[..4],
        [0, 12, 1, 13]
    );
    assert_eq!(
        typed::<shape![2, 3, 4]>(x.flip(Axis::<-2>))[..5],
        [8, 9, 10, 11, 4]
    );
    let all = x.to_vec();
    assert_eq!(typed::<shape![2, 1, 3, 4]>(x.insert_axis(Axis::<1>)), all);
    assert_eq!(
        typed::<shape![2, 3, 4]>(x.insert_axis(Axis::<-1>).remove_axis(Axis::<3>)),
        all
    );
    assert_eq!(
        typed::<shape![2, 3, _, 2]>(x.split_axis(Axis::<2>, (2, Const::<2>))),
        all
    );
    assert_eq!(typed::<shape![6, 4]>(x.merge_axes(Axis::<0>)), all);
    assert_eq!(typed::<shape![4, 6]>(x.reshape(shape![4, 6])), all);
    assert_eq!(
        typed::<shape![1, 2, 3, 4]>(x.broadcast(shape![1, 2, 3, 4])),
        all
    );
    assert_eq!(typed::<Rank<4>>(x.split_axis(2, [2, 2])), all);
    assert_eq!(typed::<Rank<2>>(x.merge_axes(1)), all);
    assert_eq!(
        typed::<DynRank>(
            x.view()
                .into_dyn()
                .split_axis(Axis::<-1>, [2, 2])
                .merge_axes(Axis::<0>)
        ),
        all
    );
    assert_eq!(
        typed::<shape![_]>(counting(shape![64, 65]).merge_axes(Axis::<0>)).len(),
        4160
    );
}

#[test]
fn what_cannot_be_done_says_why() {
    let x = counting::<Rank<3>>([2, 3, 4]);
    assert!(matches!(
        x.slice(t![.., .., 1..]).try_merge_axes(1),
        Err(Error::NeedsCopy { axis: 1, .. })
    ));
    assert!(matches!(
        x.try_merge_axes(2),
        Err(Error::AxisOutOfRange {
            axis: 3,
            rank: 3,
            ..
        })
    ));
    assert!(matches!(
        x.try_reshape([5, 5]),
        Err(Error::LengthMismatch {
            expected: 24,
            found: 25,
            ..
        })
    ));
    assert!(matches!(
        x.try_split_axis(2, [3, 2]),
        Err(Error::ExtentMismatch {
            axis: 2,
            expected: 6,
            found: 4,
            ..
        })
    ));
    assert!(matches!(
        x.try_remove_axis(1),
        Err(Error::ExtentMismatch {
            axis: 1,
            expected: 1,
            found: 3,
            ..
        })
    ));
    assert!(matches!(
        x.try_broadcast([2, 1, 4]),
        Err(Error::Broadcast {
            axis: 1,
            from: 3,
            to: 1,
            ..
        })
    ));
}

/// Whether some strides give these values, which are also the offsets, in this shape.
fn is_strided(values: &[i64], extents: &[usize]) -> bool {
    let x = View::<i64, DynRank>::from_slice(values, extents).unwrap();
    (0..extents.len())
        .filter(|&axis| extents[axis] > 1)
        .all(|axis| {
            let steps = x.slice_axis(axis, 1..) - x.slice_axis(axis, ..-1);
            steps.min() == steps.max()
        })
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn reshape_is_a_view_exactly_when_strides_exist(
        extents in [1..5_usize, 1..5, 1..7], steps in prop::array::uniform3(prop::sample::select(vec![1, 1, 1, -1, 2])),
        order in prop_oneof![Just(vec![0, 1, 2]), Just(vec![0, 1, 2]).prop_shuffle()], divisors in prop::collection::vec(1..7_usize, 0..4),
    ) {
        let x = counting::<Rank<3>>(extents);
        let view = x.slice(t![::steps[0], ::steps[1], ::steps[2]]).permute(Permutation::new(&order));
        let mut new = vec![view.len()];
        for divisor in divisors {
            if new[0].is_multiple_of(divisor) {
                new[0] /= divisor;
                new.push(divisor);
            }
        }
        let values = view.to_vec();
        prop_assert_eq!(view.try_reshape(&new).ok().map(|view| view.to_vec()), is_strided(&values, &new).then_some(values));
    }
}
