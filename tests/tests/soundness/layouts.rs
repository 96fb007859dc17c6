//! The layout arithmetic on every small case, against plain lists of offsets and extents.

use rankwise::prelude::*;
use rankwise::{Error, Item, Span};
use rankwise_tests::counting;

/// Every array of `N` of these values.
fn arrays<T: Copy, const N: usize>(values: &[T]) -> impl Iterator<Item = [T; N]> {
    let base = values.len();
    (0..base.pow(N as u32))
        .map(move |n| std::array::from_fn(|i| values[n / base.pow(i as u32) % base]))
}

/// The offsets of the elements, in row-major order.
fn offsets(extents: &[usize], strides: &[isize], first: isize) -> Vec<isize> {
    let axes = extents.iter().zip(strides);
    axes.fold(vec![first], |outer, (&extent, &stride)| {
        let row = |start| (0..extent as isize).map(move |i| start + i * stride);
        outer.into_iter().flat_map(row).collect()
    })
}

#[test]
fn a_view_is_accepted_exactly_when_it_stays_in_its_buffer() {
    let buffer = [0, 1, 2, 3, 4, 5, 6];
    for extents in arrays::<_, 2>(&[0, 1, 2, 3]) {
        for strides in arrays::<_, 2>(&[-3, -1, 0, 1, 2, 3]) {
            for first in 0..=8 {
                let reached = offsets(&extents, &strides, first as isize);
                let inside = first <= buffer.len() && reached.iter().all(|i| buffer.contains(i));
                let view = View2::from_strided(&buffer, extents, strides, first);
                assert_eq!(
                    view.ok().map(|view| view.to_vec()),
                    inside.then_some(reached),
                    "{extents:?} {strides:?} {first}"
                );
            }
        }
    }
}

#[test]
fn a_mutable_view_is_accepted_exactly_when_its_axes_nest() {
    let orders = [
        [0, 1, 2],
        [0, 2, 1],
        [1, 0, 2],
        [1, 2, 0],
        [2, 0, 1],
        [2, 1, 0],
    ];
    for extents in arrays::<_, 3>(&[0, 1, 2, 3]) {
        for strides in arrays::<_, 3>(&[0_isize, 1, -2, 2, 3, -5, 6]) {
            // The axes nest if, in some order and all walked forwards, they give rising offsets.
            let nest = orders.iter().any(|order| {
                let forwards = order.map(|axis| strides[axis].abs());
                offsets(&order.map(|axis| extents[axis]), &forwards, 0).is_sorted_by(|a, b| a < b)
            });
            let accepted = ViewMut3::from_strided(&mut [0; 80], extents, strides, 40).is_ok();
            assert_eq!(accepted, nest, "{extents:?} {strides:?}");
        }
    }
}

#[test]
fn of_two_equal_strides_the_outer_is_blamed() {
    assert!(matches!(
        ViewMut3::from_strided(&mut [0; 40], [2, 2, 3], [9, 2, 2], 0),
        Err(Error::Aliased {
            axis: 1,
            stride: 2,
            min: 5,
            ..
        })
    ));
}

#[test]
fn any_strides_are_walked_in_row_major_order() {
    let buffer: Vec<isize> = (0..80).collect();
    for extents in arrays::<_, 3>(&[0, 1, 2, 3]) {
        for strides in arrays::<_, 3>(&[-1, 0, 1, 2, 3, 6]) {
            let view = View3::from_strided(&buffer, extents, strides, 10).unwrap();
            let reached = offsets(&extents, &strides, 10);
            let side_by_side = reached.is_sorted_by(|a, b| a + 1 == *b);
            assert_eq!(view.as_slice(), side_by_side.then_some(&reached[..]));
            assert!(view.iter().rev().eq(reached.iter().rev()));
            for skip in [0, 1, 4, 11] {
                let mut rest = view.iter();
                assert_eq!(rest.nth(skip), reached.get(skip));
                let expected = reached.get(skip + 1..).unwrap_or_default();
                assert_eq!(rest.size_hint(), (expected.len(), Some(expected.len())));
                assert!(rest.eq(expected), "{extents:?} {strides:?}");
            }
        }
    }
}

#[test]
fn a_refused_range_names_the_bound_at_fault() {
    let x = counting::<Rank<1>>([3]);
    let place = |bound: i128| if bound < 0 { bound + 3 } else { bound };
    for [start, end] in arrays(&[-4, -3, -1, 0, 1, 3, 4]) {
        let outside = [start, end]
            .into_iter()
            .find(|bound: &i128| bound.abs() > 3);
        match x.try_slice(t![start..end]) {
            Err(Error::RangeOutOfBounds {
                axis: 0,
                bound,
                extent: 3,
                ..
            }) => assert_eq!(Some(bound), outside),
            Err(Error::StartAfterEnd {
                axis: 0,
                start: first,
                end: last,
                extent: 3,
                ..
            }) => {
                assert_eq!((outside, first, last), (None, start, end));
                assert!(place(start) > place(end));
            }
            result => {
                assert!(outside.is_none() && place(start) <= place(end));
                assert!(
                    result
                        .unwrap()
                        .iter()
                        .map(|&x| i128::from(x))
                        .eq(place(start)..place(end))
                );
            }
        }

        let (len, first) = (end, place(start));
        let fits = first >= 0 && first + len <= 3;
        match x.try_slice(t![start..+len]) {
            Err(Error::TooSmall {
                axis: 0,
                what: "length",
                value,
                min: 0,
                ..
            }) => assert!(value == len && len < 0),
            Err(Error::WindowOutOfBounds {
                axis: 0,
                start: from,
                len: count,
                extent: 3,
                ..
            }) => {
                assert_eq!((from, count), (start, len));
                assert!(len >= 0 && !fits);
            }
            result => {
                assert!(len >= 0 && fits);
                assert!(
                    result
                        .unwrap()
                        .iter()
                        .map(|&x| i128::from(x))
                        .eq(first..first + len)
                );
            }
        }
    }
}

#[test]
fn runs_with_any_two_steps_overlap_exactly_when_they_share_a_position() {
    let mut x = counting::<Rank<1>>([40]);
    for steps in arrays::<_, 2>(&[1, 2, -3, 4, 5, -6, 8, 9]) {
        for starts in arrays::<_, 2>(&[0, 1, 2, 6, 11]) {
            for end in [11, 12, 20, 40] {
                let [a, b] = [0, 1].map(|i| Span::range(starts[i]..end, steps[i]));
                let taken = x.slice(t![a]).to_vec();
                let shared = x.slice(t![b]).iter().any(|i| taken.contains(i));
                let mut slices = x.disjoint_slices();
                slices.slice_mut(t![a]);
                assert_eq!(slices.try_slice_mut(t![b]).is_err(), shared, "{a:?} {b:?}");
            }
        }
    }
}

#[test]
fn overlap_is_exact_for_the_longest_steps() {
    // In these units, 1 and 4 meet 0, 2, 4 and 6, but not 0 and 2.
    let unit = 1_usize << 60;
    let mut x = Tensor1::from_vec(vec![(); 7 * unit], [7 * unit]).unwrap();
    for (end, shared) in [(7 * unit, true), (4 * unit, false)] {
        let [even, thirds] = [Span::range(..end, 2 * unit), Span::range(unit.., 3 * unit)];
        for [first, second] in [[even, thirds], [thirds, even]] {
            let mut slices = x.disjoint_slices();
            slices.slice_mut(t![first]);
            assert_eq!(slices.try_slice_mut(t![second]).is_err(), shared);
        }
    }
}

#[test]
fn new_axes_land_in_place_on_either_side_of_the_ellipsis() {
    let x = counting::<DynRank>([2, 3, 4, 5, 6]);
    for items in arrays::<_, 4>(&[Item::NewAxis, Item::Index(0), (..).into()]) {
        for at in 0..=4 {
            let skipped = 1 + items.iter().filter(|&&item| item == Item::NewAxis).count();
            let (mut extents, mut expected, mut items) = (2.., Vec::new(), items.to_vec());
            items.insert(at, Item::Ellipsis);
            for item in &items {
                match item {
                    Item::NewAxis => expected.push(1),
                    Item::Ellipsis => expected.extend(extents.by_ref().take(skipped)),
                    Item::Index(_) => _ = extents.next(),
                    _ => expected.extend(extents.next()),
                }
            }
            let view = x.slice(Slice::from_items(items).unwrap());
            assert_eq!(view.extents(), expected);
        }
    }
}

#[test]
fn windows_of_any_size_and_step_end_inside_the_axis() {
    let x = counting::<Rank<1>>([7]);
    for [size, step] in arrays(&[1, 2, 3, 6, 7]) {
        let expected: Vec<_> = x.as_slice().windows(size).step_by(step).collect();
        assert_eq!(x.windows(0, size, step).to_vec(), expected.concat());
    }
}

#[test]
fn an_assignment_drops_only_leading_axes_of_extent_one() {
    let mut x = Tensor::<i64, DynRank>::zeros([3]);
    assert!(matches!(
        x.try_assign(counting::<DynRank>([2, 3])),
        Err(Error::RankMismatch {
            expected: 1,
            found: 2,
            ..
        })
    ));
    x.assign(counting::<DynRank>([1, 1, 3]));
    assert_eq!(x.to_vec(), [0, 1, 2]);
}

#[test]
fn widths_and_sizes_must_cover_a_run_time_rank() {
    let x = counting::<DynRank>([3, 3]);
    for too_few in [
        x.try_pad(pad![1], PadMode::Edge).err(),
        x.try_trim(pad![1]).err(),
        x.try_center_crop(size![1]).err(),
    ] {
        assert!(matches!(
            too_few,
            Some(Error::RankMismatch {
                expected: 2,
                found: 1,
                ..
            })
        ));
    }
    assert!(matches!(
        x.try_trim(pad![1, 1, 1]),
        Err(Error::TooManyItems {
            count: 3,
            rank: 2,
            ..
        })
    ));
}
