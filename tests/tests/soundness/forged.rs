//! Safe code can name what the macros expand to, and lie with it. The lie is caught at run time.

use rankwise::__private::{
    Always, Dropped, Kept, WHOLE, permutation, start_pad, start_size, start_slice, typed,
    unnameable,
};
use rankwise::prelude::*;
use rankwise::{Error, Item, Span};
use rankwise_tests::counting;

#[test]
fn a_forged_slice_is_checked_against_its_input_and_its_output() {
    let x = counting(shape![4]);
    let start = || start_slice::<shape![4]>().axes(unnameable);

    let too_long = start().take(typed::<Always<Const<100>>, _>(WHOLE)).finish();
    assert!(matches!(
        x.try_slice(too_long),
        Err(Error::ExtentMismatch {
            expected: 100,
            found: 4,
            ..
        })
    ));
    let past_the_end = start()
        .take(typed::<Always<Const<100>>, _>(Span::window(0, 100).into()))
        .finish();
    assert!(matches!(
        x.try_slice(past_the_end),
        Err(Error::WindowOutOfBounds { .. })
    ));
    let unchecked_index = start()
        .take(typed::<Always<Dropped>, _>(Item::Index(4)))
        .finish();
    assert!(matches!(
        x.try_slice(unchecked_index),
        Err(Error::IndexOutOfBounds { .. })
    ));
    let hidden_axis = start()
        .take(typed::<Always<Kept>, _>(Item::NewAxis))
        .finish();
    assert!(matches!(
        x.try_slice(hidden_axis),
        Err(Error::RankMismatch {
            expected: 1,
            found: 2,
            ..
        })
    ));
    assert!(x.try_slice(start_slice().infer::<shape![4, 4]>()).is_err());
    assert!(x.clone().disjoint_slices().try_slice_mut(too_long).is_err());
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
fn forged_widths_sizes_and_orders_are_checked_too() {
    let x = counting(shape![4]);
    let widths = start_pad::<shape![4], _>()
        .axes(unnameable)
        .take(typed::<Always<Kept>, _>((1, 1)))
        .finish();
    assert!(x.try_pad(widths, PadMode::Edge).is_err());
    assert!(
        x.try_pad_into(&mut x.clone(), widths, PadMode::Edge)
            .is_err()
    );
    let size = start_size::<shape![4], _>()
        .axes(unnameable)
        .take(typed::<Always<Const<9>>, _>(Some(2)))
        .finish();
    assert!(x.try_center_crop(size).is_err());
    assert!(x.try_permute(permutation::<_, shape![9]>(&[0])).is_err());

    for (before, after) in [(i128::MAX, i128::MAX), (i128::MAX, i128::MAX - 3)] {
        let widths = start_pad::<shape![4], _>()
            .axes(unnameable)
            .take(typed::<Always<usize>, _>((before, after)))
            .finish();
        assert!(x.try_pad(widths, PadMode::Edge).is_err());
        assert!(
            x.try_trim(
                start_pad::<shape![4], _>()
                    .axes(unnameable)
                    .take(typed::<Always<usize>, _>((before, after)))
                    .finish::<Rank<1>>()
            )
            .is_err()
        );
    }
}

#[test]
fn parts_that_change_between_two_looks_leave_nothing_unwritten() {
    let (x, looks) = (counting::<Rank<1>>([4]), std::cell::Cell::new(0));
    let shrinking = |_| Ok(x.slice(t![..4 - looks.replace(looks.get() + 1)]).erase());
    assert!(rankwise::__private::concatenate::<_, _, Rank<1>>("concat", 0, 1, shrinking).is_err());
}
