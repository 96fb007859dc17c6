//! Safe code can name what the macros expand to, and lie with it. The lie is caught at run time.

use rankwise::__private::{AxisEntry, Start, WHOLE, build_pad, build_size, build_slice};
use rankwise::prelude::*;
use rankwise::{Error, Item, Span};
use rankwise_tests::counting;
use std::marker::PhantomData;

/// A slice of one item that claims to give the shape `Out`.
fn slice<Out>(item: Item) -> Slice<shape![4], Out> {
    match item {
        Item::NewAxis => build_slice::<_, _, 1, 1, 1>(Start(PhantomData), [item]),
        _ => build_slice::<_, _, 1, 0, 1>(Start(PhantomData), [item]),
    }
}

/// Widths that claim to give the shape `Out`.
fn widths<Out, Way>(before: i128, after: i128) -> Pad<shape![4], Out, Way> {
    build_pad(Start(PhantomData), [AxisEntry::Given((before, after))])
}

#[test]
fn a_forged_slice_is_checked_against_its_input_and_its_output() {
    let x = counting(shape![4]);

    let too_long = slice::<shape![100]>(WHOLE);
    assert!(matches!(
        x.try_slice(too_long),
        Err(Error::ExtentMismatch {
            expected: 100,
            found: 4,
            ..
        })
    ));
    let past_the_end = slice::<shape![100]>(Span::window(0, 100).into());
    assert!(matches!(
        x.try_slice(past_the_end),
        Err(Error::WindowOutOfBounds { .. })
    ));
    let unchecked_index = slice::<()>(Item::Index(4));
    assert!(matches!(
        x.try_slice(unchecked_index),
        Err(Error::IndexOutOfBounds { .. })
    ));
    let hidden_axis = slice::<shape![4]>(Item::NewAxis);
    assert!(matches!(
        x.try_slice(hidden_axis),
        Err(Error::RankMismatch {
            expected: 1,
            found: 2,
            ..
        })
    ));
    assert!(x.try_slice(slice::<shape![4, 4]>(WHOLE)).is_err());
    assert!(x.clone().disjoint_slices().try_slice_mut(too_long).is_err());
}

#[test]
fn a_slice_that_lies_about_its_new_axes_is_checked_too() {
    let x = counting(shape![4]);
    let unmarked = build_slice::<_, shape![1, 4], 1, 0, 1>(Start(PhantomData), [Item::NewAxis]);
    assert!(x.try_slice(unmarked).is_err());
    let marked = build_slice::<_, (), 1, 1, 1>(Start(PhantomData), [Item::Index(0)]);
    assert!(x.try_slice(marked).is_err());
    let too_many = build_slice::<_, shape![4], 2, 0, 2>(Start(PhantomData), [WHOLE, WHOLE]);
    let refused = x.try_slice(too_many);
    assert!(matches!(refused, Err(Error::TooManyItems { count: 2, .. })));
}

#[test]
fn any_number_of_items_is_refused_cleanly() {
    let x = counting::<DynRank>([1; 16]);
    for item in [Item::NewAxis, Item::Index(0), (..).into()] {
        for count in [17, 32, 33, 100] {
            for ellipsis in [0, count / 2, count] {
                let mut items = vec![item; count];
                items.insert(ellipsis, Item::Ellipsis);
                assert!(x.try_slice(Slice::from_items(items).unwrap()).is_err());
            }
        }
    }
    assert_eq!(x.slice(t![0, 0, None, ..., None]).rank(), 16);
    assert!(
        x.try_slice(t![None]).is_err()
            && x.try_insert_axis(0).is_err()
            && x.try_windows(0, 1, 1).is_err()
    );
}

#[test]
fn forged_widths_and_sizes_are_checked_too() {
    let x = counting(shape![4]);
    let unchanged = widths::<shape![4], _>(1, 1);
    assert!(x.try_pad(unchanged, PadMode::Edge).is_err());
    assert!(
        x.try_pad_into(&mut x.clone(), unchanged, PadMode::Edge)
            .is_err()
    );
    let size: Size<_, shape![9]> = build_size(Start(PhantomData), [AxisEntry::Given(Some(2))]);
    assert!(x.try_center_crop(size).is_err());

    for (before, after) in [(i128::MAX, i128::MAX), (i128::MAX, i128::MAX - 3)] {
        assert!(
            x.try_pad(widths::<Rank<1>, _>(before, after), PadMode::Edge)
                .is_err()
        );
        assert!(x.try_trim(widths::<Rank<1>, _>(before, after)).is_err());
    }
}
