//! Windows over several axes, lanes, and two views of one shape.

use crate::typed;
use rankwise::prelude::*;
use rankwise_tests::counting;

axis_names!(Batch, Row);

#[test]
fn the_count_of_windows_is_static_when_extent_size_and_step_are() {
    let x = counting::<shape![Batch: _, 28, 9]>([1, 28, 9]);
    let step = 2;
    typed::<shape![Batch: _, 26, 4, 3, 2]>(x.sliding_windows(windows![_, 3, 2;2]));
    typed::<shape![Batch: _, 28, _, 3]>(x.sliding_windows(windows![..., 3;step]));
    let whole = typed::<shape![Batch: _, 1, 1, 28, 9]>(x.sliding_windows(windows![..., 28, 9;5]));
    assert_eq!(whole, x.to_vec());
}

#[test]
fn a_window_that_does_not_fit_names_its_axis() {
    let x = counting::<Rank<2>>([4, 5]);
    let message = |size: i32, step: i32| {
        x.try_sliding_windows(windows![2, size;step])
            .unwrap_err()
            .to_string()
    };
    for (size, step, value) in [
        (6, 1, "6"),
        (0, 1, "0"),
        (-2, 1, "-2"),
        (2, 0, "0"),
        (2, -1, "-1"),
    ] {
        let message = message(size, step);
        assert!(
            message.contains("axis 1") && message.contains(value),
            "{message}"
        );
    }
}

#[test]
fn a_slice_along_one_axis_keeps_the_others() {
    let x = counting::<shape![Row: 4, 2]>([4, 2]);
    assert_eq!(
        typed::<shape![Row: _, 2]>(x.slice_axis(Row, 1..3)),
        [2, 3, 4, 5]
    );
    assert!(x.try_slice_axis(Row, 1..5).is_err());
}

#[test]
fn lanes_come_with_their_indices_from_either_end() {
    let x = counting::<shape![2, 3, 2]>([2, 3, 2]);
    let (index, lane) = x.lanes(Axis::<1>).indexed().next_back().unwrap();
    assert_eq!((index, typed::<shape![3]>(lane)), ([1, 1], vec![7, 9, 11]));
    assert_eq!(x.lanes(Axis::<1>).len(), 4);
    assert_eq!(Tensor2::<u8>::zeros([3, 0]).lanes(Axis::<1>).count(), 3);
    assert_eq!(Tensor2::<u8>::zeros([3, 0]).lanes(Axis::<0>).count(), 0);
}

#[test]
fn both_sides_stretch_together() {
    let (column, row) = (
        counting::<shape![Row: 2, 1]>([2, 1]),
        counting::<shape![3]>([3]),
    );
    let (a, b) = broadcast_together(&column, &row);
    assert_eq!(typed::<shape![Row: 2, 3]>(a), [0, 0, 0, 1, 1, 1]);
    assert_eq!(typed::<shape![Row: 2, 3]>(b), [0, 1, 2, 0, 1, 2]);

    let (a, b) = (counting::<Rank<2>>([2, 3]), counting::<Rank<1>>([4]));
    let message = rankwise::try_broadcast_together(&a, &b)
        .unwrap_err()
        .to_string();
    assert!(message.contains('3') && message.contains('4'), "{message}");
}

#[test]
fn generic_extents_stretch_together() {
    fn differences<const N: usize, const M: usize>(
        a: &Tensor<i64, shape![N]>,
        b: &Tensor<i64, shape![M]>,
    ) -> Tensor<i64, shape![N, M]> {
        let (a, b) = broadcast_together(a.slice(t![.., None]), b.slice(t![None, ..]));
        a - b
    }
    let found = differences(&Tensor::from([10, 20]), &Tensor::from([1, 2, 3]));
    assert_eq!(found, Tensor::from([[9, 8, 7], [19, 18, 17]]));
}
