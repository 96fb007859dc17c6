//! Crops, and the forms of padding beyond NumPy's corpus.

use crate::typed;
use proptest::prelude::*;
use rankwise::prelude::*;
use rankwise_tests::{counting, seeded};

#[test]
fn crops_are_views_with_static_or_run_time_sizes() {
    let (x, rows) = (counting(shape![4, 5]), 2);
    assert_eq!(
        typed::<shape![2, 2]>(x.crop([1, 3], size![2, 2])),
        [8, 9, 13, 14]
    );
    assert_eq!(typed::<shape![_, 5]>(x.crop([2, 0], size![rows, _]))[0], 10);
    assert_eq!(typed::<shape![1, 2]>(x.center_crop(size![1, 2])), [6, 7]);
    assert_eq!(
        typed::<shape![4, 1]>(x.center_crop(size![..., 1])),
        [2, 7, 12, 17]
    );
    assert_eq!(
        typed::<shape![1, 2]>(x.crop([3, 3], Size::of(counting(shape![1, 2]).shape()))),
        [18, 19]
    );
    assert_eq!(
        typed::<shape![2, 2]>(x.trim(pad![1, (0, 3)])),
        [5, 6, 10, 11]
    );
    assert_eq!(x.crop([1, 3], size![2, 2]).as_ptr(), &raw const x[[1, 3]]);
}

#[test]
fn a_crop_of_a_mutable_view_is_mutable() {
    let mut x = Tensor::zeros(shape![3, 3]);
    x.view_mut().trim(pad![1, 1]).fill(1);
    x.view_mut().crop([0, 2], size![1, 1]).fill(2);
    assert_eq!(x.to_vec(), [0, 0, 2, 0, 1, 0, 0, 0, 0]);
}

#[test]
fn pads_to_a_size_or_a_multiple() {
    let x = Tensor::from([[1, 2, 3]]);
    let centred: Tensor<i32, shape![2, 6]> =
        x.pad_to(size![2, 6], Sides::Both, PadMode::Constant(0));
    assert_eq!(centred, Tensor::from([[0, 1, 2, 3, 0, 0], [0; 6]]));
    assert_eq!(
        x.pad_to(size![_, 5], Sides::End, PadMode::Wrap).to_vec(),
        [1, 2, 3, 1, 2]
    );
    assert_eq!(
        x.pad_to_multiple([1, 6], Sides::Both, PadMode::Edge)
            .to_vec(),
        [1, 1, 2, 3, 3, 3]
    );
    assert_eq!(x.pad_to_multiple([1, 3], Sides::End, PadMode::Edge), x);
    assert!(
        x.try_pad_to_multiple([1, 0], Sides::End, PadMode::Edge)
            .is_err()
    );
    assert!(
        x.try_pad_to_multiple([1, usize::MAX], Sides::End, PadMode::Edge)
            .is_err()
    );
}

#[test]
fn pads_a_strided_view_into_a_strided_view() {
    let mut canvas = Tensor::full(shape![4, 2], 9);
    Tensor::from([1, 0, 2]).slice(t![::-2]).pad_into(
        &mut canvas.slice_mut(t![::-1, 1]),
        pad![1],
        PadMode::Reflect,
    );
    assert_eq!(canvas.to_vec(), [9, 2, 9, 1, 9, 2, 9, 1]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_padded_window_is_a_crop_of_the_padded_whole(
        extents in [1..5_usize, 1..5], origin in [-9..9_isize, -9..9], size in [0..8_usize, 0..8],
        mode in prop::sample::select(vec![PadMode::Constant(-1), PadMode::Edge, PadMode::Reflect, PadMode::Symmetric, PadMode::Wrap]),
    ) {
        let x = counting::<Rank<2>>(extents);
        let whole = x.pad(pad![20, 20], mode);
        let expected = whole.slice(t![origin[0] + 20..+size[0], origin[1] + 20..+size[1]]);
        prop_assert_eq!(x.crop_padded(origin, size![size[0], size[1]], mode), expected);
    }
}
