use crate::{Noise, assert_within, noise, recorded};
use rankwise::{AnyElement, Filter, ResizeElement, npz::Archive, prelude::*};

const FILTERS: [(&str, Filter); 4] = [
    ("nearest", Filter::Nearest),
    ("bilinear", Filter::Bilinear),
    ("bicubic", Filter::Bicubic),
    ("lanczos", Filter::Lanczos),
];

/// Runs each case of `dtype` as HWC, as CHW, and between views with gaps and reversed axes.
fn matches_pillow<T: Noise + ResizeElement + AnyElement>(dtype: &str, tolerance: f64) {
    let mut archive = Archive::open(recorded("resize.npz")).unwrap();
    let names = archive.names().filter(|name| name.starts_with(dtype));
    let names: Vec<_> = names.map(String::from).collect();
    assert_eq!(names.len(), 44);
    for name in names {
        let words: Vec<_> = name.split(' ').collect();
        let filter = FILTERS
            .iter()
            .find(|(name, _)| *name == words[1])
            .unwrap()
            .1;
        let (rows, columns): (usize, usize) =
            (words[2].parse().unwrap(), words[3].parse().unwrap());
        let expected: Tensor3<T> = archive.load(&name).unwrap();
        let (height, width, channels) = expected.shape();
        let limit = if filter == Filter::Nearest {
            0.0
        } else {
            tolerance
        };
        let check =
            |found: View3<T>| assert_within(&found.to_vec(), expected.as_slice(), limit, &name);

        let image: Tensor3<T> = noise([rows, columns, channels]);
        check(image.resize(size![height, width, _], filter).view());

        let planes = image.permute(axes![2, 0, 1]).to_tensor();
        check(
            planes
                .resize(size![_, height, width], filter)
                .permute(axes![1, 2, 0]),
        );

        let mut sparse = Tensor3::zeros([rows, 2 * columns, channels]);
        sparse.slice_mut(t![::-1, ::2, ::-1]).assign(&image);
        let mut canvas = Tensor3::<T>::zeros([height + 2, 3 * width, channels]);
        let mut middle = canvas.slice_mut(t![1..-1, ::-3]);
        sparse
            .slice(t![::-1, ::2, ::-1])
            .resize_into(&mut middle, filter);
        check(middle.view());
        middle.fill(T::default());
        assert!(canvas.iter().all(|&value| value == T::default()), "{name}");
    }
}

#[test]
fn u8_is_within_a_level_of_pillow() {
    matches_pillow::<u8>("uint8", 1.0);
}

#[test]
fn u16_is_within_a_level_of_pillow() {
    matches_pillow::<u16>("uint16", 1.0);
}

#[test]
fn f32_is_within_a_hundred_thousandth_of_pillow() {
    matches_pillow::<f32>("float32", 1e-5);
}

/// Each of these is too large for one band, and is cut in another way.
#[test]
fn a_large_tensor_gives_what_its_lanes_give_alone() {
    for (from, to, axis) in [
        ([70, 2000, 3], [70, 3, 3], 1),
        ([2, 1000, 40], [2, 3, 40], 1),
        ([5000, 2, 70], [3, 2, 70], 0),
        ([2, 40, 9000], [2, 40, 2], 2),
    ] {
        let source: Tensor3<f32> = noise(from);
        let mut target = Tensor3::zeros(to);
        source
            .flip(2)
            .resize_into(&mut target.view_mut().flip(2), Filter::Bilinear);
        let plain = source.resize(Size::of(target.shape()), Filter::Bilinear);
        assert_within(plain.as_slice(), target.as_slice(), 1e-6, "flipped");

        let (first, second) = [(1, 1), (0, 1), (0, 0)][axis];
        for (source, target) in source.axis_iter(first).zip(target.axis_iter(first)) {
            for (lane, found) in source.axis_iter(second).zip(target.axis_iter(second)) {
                let alone = lane.resize(Size::of(found.shape()), Filter::Bilinear);
                assert_within(&found.to_vec(), alone.as_slice(), 1e-6, "alone");
            }
        }
    }
}

#[test]
fn the_axes_may_be_anywhere_and_keep_their_types() {
    axis_names!(Batch, Height, Width);
    type Images<const N: usize, const C: usize> = shape![Batch: N, Height: _, C, Width: _];
    type Thumbnails<const N: usize, const C: usize> = shape![Batch: N, Height: 4, C, Width: 5];
    fn thumbnails<const N: usize, const C: usize>(
        batch: View<u8, Images<N, C>>,
    ) -> Tensor<u8, Thumbnails<N, C>> {
        batch.resize(size![_, 4, _, 5], Filter::Lanczos)
    }
    let batch: Tensor<u8, Images<2, 5>> = noise([2, 9, 5, 11]);
    let small = thumbnails(batch.view());
    for (n, c) in [(0, 0), (1, 3), (1, 4)] {
        let plane = batch
            .slice(t![n, .., c])
            .resize(size![4, 5], Filter::Lanczos);
        assert_eq!(small.slice(t![n, .., c]), plane);
    }
    let any_rank = batch
        .view()
        .into_dyn()
        .resize(size![..., 4, _, 5], Filter::Lanczos);
    assert_eq!(any_rank.as_slice(), small.as_slice());
}

#[test]
fn the_same_size_is_a_copy_and_a_broadcast_source_is_read() {
    let row = Tensor::from([3_u8, 200, 7]);
    for (_, filter) in FILTERS {
        assert_eq!(row.resize(size![3], filter), row);
        let rows = row.broadcast([9, 3]).resize(size![2, _], filter);
        assert_eq!(rows, Tensor::from([[3, 200, 7], [3, 200, 7]]));
    }
}

#[test]
fn bad_sizes_are_refused_with_their_numbers() {
    let image = Tensor3::<u8>::zeros([4, 6, 3]);
    for (_, filter) in FILTERS {
        let error = |source: &TensorRef<u8, Rank<3>>, [h, w, c]: [i64; 3]| {
            source
                .try_resize(size![h, w, c], filter)
                .unwrap_err()
                .to_string()
        };
        assert_eq!(
            error(&image.slice(t![.., ..0]).erase(), [2, 2, 3]),
            "resize: needs an element of axis 1, whose extent is 0"
        );
        assert_eq!(
            error(&image, [0, 2, 3]),
            "resize: the size on axis 0 is 0, and must be at least 1"
        );
        assert_eq!(
            error(&image, [2, -2, 3]),
            "resize: the extent on axis 1 is -2, and must be at least 0"
        );
        assert_eq!(
            error(&image, [4, 1 << 30, 3]),
            "resize: cannot take axis 1 from 6 to 1073741824: the limit for both is 16777216"
        );
        // No address space has room for this.
        assert!(error(&image, [1 << 24, 1 << 24, 3]).starts_with("resize: "));

        let mut target = Tensor3::full([2, 2, 4], 9);
        assert_eq!(
            image
                .try_resize_into(&mut target, filter)
                .unwrap_err()
                .to_string(),
            "resize_into: going from [4, 6, 3] to [2, 2, 4] changes axes [0, 1, 2], and the limit is two"
        );
        let mut flat = target.slice_mut(t![0]).into_dyn();
        assert_eq!(
            image
                .try_resize_into(&mut flat, filter)
                .unwrap_err()
                .to_string(),
            "resize_into: expected rank 3, found rank 2"
        );
        assert_eq!(target.as_slice(), [9; 16]);
    }
}

/// The levels of the two axes can add up. The expected values are Pillow's.
#[test]
fn each_resized_axis_may_add_a_level() {
    let image = Tensor::from([[206_u8, 85, 227], [129, 226, 236], [58, 33, 135]]);
    let wide = Tensor::from([
        [230, 189, 124, 85, 137, 209, 253],
        [115, 138, 178, 226, 244, 238, 233],
        [66, 52, 31, 33, 79, 124, 151],
    ]);
    let square = Tensor::from([
        [245, 193, 110, 56, 115, 200, 253],
        [220, 187, 134, 105, 153, 216, 254],
        [177, 174, 172, 185, 215, 240, 254],
        [115, 138, 178, 226, 244, 238, 233],
        [76, 90, 115, 153, 179, 187, 191],
        [67, 59, 47, 57, 99, 136, 158],
        [64, 42, 7, 0, 51, 106, 140],
    ]);
    let found = image.resize(size![_, 7], Filter::Lanczos);
    assert_within(found.as_slice(), wide.as_slice(), 1.0, "one axis");
    let found = image.resize(size![7, 7], Filter::Lanczos);
    assert_within(found.as_slice(), square.as_slice(), 2.0, "two axes");
}

#[test]
fn a_flat_signal_keeps_its_level_however_far_it_shrinks() {
    let signal = Tensor1::full([1_500_000], 200_u8);
    assert_eq!(signal.resize(size![1], Filter::Bilinear).to_vec(), [200]);
}
