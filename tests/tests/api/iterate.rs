//! Iteration over elements, along an axis, and over windows and tiles.

use crate::typed;
use proptest::prelude::*;
use rankwise::prelude::*;
use rankwise_tests::{counting, seeded};

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn elements_come_in_row_major_order_from_either_end(
        extents in [0..4_usize, 1..4, 1..5], step in prop::sample::select(vec![1, -1, 2]),
        moves in prop::collection::vec((any::<bool>(), 0..4_usize), 0..6),
    ) {
        let x = counting::<Rank<3>>(extents);
        let view = x.slice(t![.., ::step]);
        let by_index = Tensor::from_fn(view.shape(), |index| view[index]);
        let (mut ours, mut model) = (view.iter(), by_index.as_slice().iter());
        for (from_back, skip) in moves {
            let items = if from_back { (ours.nth_back(skip), model.nth_back(skip)) } else { (ours.nth(skip), model.nth(skip)) };
            prop_assert_eq!(items.0, items.1);
            prop_assert_eq!(ours.len(), model.len());
        }
        let mut rest = Vec::new();
        ours.for_each(|&element| rest.push(element));
        prop_assert_eq!(rest, model.as_slice());
    }

    #[test]
    fn mutable_tiles_cover_each_element_once(extents in [0..9_usize, 0..9], size in [1..11_usize, 1..11]) {
        let mut x = Tensor2::<usize>::zeros(extents);
        let tiles: Vec<_> = x.view_mut().tiles(size).collect();
        for ([top, left], mut tile) in tiles {
            tile += 100 * top + left + 1;
        }
        prop_assert_eq!(x, Tensor2::from_fn(extents, |[i, j]| 100 * (i - i % size[0]) + (j - j % size[1]) + 1));
    }

    #[test]
    fn overlapping_tiles_reach_the_end_with_no_tile_to_spare(extent in 1..30_usize, overlap in 0..5_usize, step in 1..6_usize) {
        let x = counting::<Rank<1>>([extent]);
        let mut expected = Vec::new();
        for start in (0..).step_by(step) {
            let end = extent.min(start + step + overlap);
            expected.push(([start], (start as i64..end as i64).collect::<Vec<_>>()));
            if end == extent {
                break;
            }
        }
        let tiles: Vec<_> = x.overlapping_tiles([step + overlap], [overlap]).map(|(origin, tile)| (origin, tile.to_vec())).collect();
        prop_assert_eq!(tiles, expected);
    }
}

#[test]
fn an_axis_is_walked_by_views_that_outlive_the_iterator() {
    let mut x = counting(shape![2, 3]);
    let columns: Vec<_> = x
        .axis_iter(Axis::<-1>)
        .rev()
        .map(typed::<shape![2]>)
        .collect();
    assert_eq!(columns, [[2, 5], [1, 4], [0, 3]]);

    let mut rows: Vec<_> = x.view_mut().axis_iter(0).collect();
    let [top, bottom] = &mut rows[..] else {
        panic!("two rows")
    };
    top.assign(bottom);
    assert_eq!(x.to_vec(), [3, 4, 5, 3, 4, 5]);
    assert_eq!(
        Tensor2::<u8>::zeros([3, 0])
            .axis_iter(0)
            .map(|row| row.len())
            .collect::<Vec<_>>(),
        [0; 3]
    );
}

#[test]
fn windows_slide_along_one_axis_at_a_time() {
    let x = counting(shape![3, 4]);
    let patches = x
        .windows(Axis::<0>, Const::<2>, 1)
        .windows(Axis::<1>, Const::<2>, 2);
    assert_eq!(
        typed::<shape![_, _, 2, 2]>(patches),
        [0, 1, 4, 5, 2, 3, 6, 7, 4, 5, 8, 9, 6, 7, 10, 11]
    );
    assert_eq!(
        typed::<Rank<3>>(x.windows(1, 3, usize::MAX)),
        [0, 1, 2, 4, 5, 6, 8, 9, 10]
    );
    assert!(
        x.try_windows(1, 5, 1).is_err()
            && x.try_windows(1, 0, 1).is_err()
            && x.try_windows(1, 1, 0).is_err()
    );
    assert!(x.try_tiles([0, 1]).is_err() && x.try_overlapping_tiles([2, 2], [0, 2]).is_err());
}

#[test]
fn halves_keep_the_other_static_extents() {
    let x = counting(shape![2, 3]);
    let (left, right) = x.split_at(Axis::<1>, 1);
    assert_eq!(
        (typed::<shape![2, _]>(left), right.to_vec()),
        (vec![0, 3], vec![1, 2, 4, 5])
    );
    assert!(x.split_at(0, 2).1.is_empty() && x.try_split_at(0, 3).is_err());
}
