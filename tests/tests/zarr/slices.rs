//! An array gives what a tensor gives, whatever its chunks and shards.

use crate::support::in_memory;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rankwise::zarr::{Array, Compression, Error, Format};
use rankwise::{Item, Span, prelude::*};

const FILL: i32 = -1;

/// An array and a tensor with the same elements.
#[derive(Debug)]
struct Twins(Array<i32, DynRank>, Tensor<i32, DynRank>);

fn counting(shape: DynRank, first: i32) -> Tensor<i32, DynRank> {
    let len = shape.extents().iter().product();
    Tensor::from_vec((first..).take(len).collect(), shape).unwrap()
}

/// Twins of up to four axes that hold only the fill value.
fn twins() -> impl Strategy<Value = Twins> {
    let axes = prop::collection::vec((0..12_usize, 1..6_usize, 1..4_usize), 0..=4);
    (axes, any::<bool>()).prop_map(|(axes, is_sharded)| {
        let extents = Vec::from_iter(axes.iter().map(|axis| axis.0));
        let chunks = Vec::from_iter(axes.iter().map(|axis| axis.1));
        let shards = Vec::from_iter(axes.iter().map(|axis| axis.1 * axis.2));
        let mut format = (Format::new(&chunks).fill_value(FILL)).compression(Compression::None);
        if is_sharded {
            format = format.shards(&shards);
        }
        let array = Array::create(in_memory(), &extents, format).unwrap();
        Twins(array, Tensor::full(&extents, FILL))
    })
}

fn counting_twins() -> impl Strategy<Value = Twins> {
    twins().prop_map(|Twins(mut array, _)| {
        let tensor = counting(array.shape(), 0);
        array.write(t![...], &tensor).unwrap();
        Twins(array, tensor)
    })
}

fn slice() -> impl Strategy<Value = Slice<DynRank, DynRank>> {
    let bound = || prop::option::weighted(0.3, -12..12);
    let step = || prop_oneof![1..8, -7..0];
    let item = prop_oneof![
        2 => (-4..4).prop_map(Item::index),
        8 => (bound(), bound(), step()).prop_map(|(a, b, step)| Span::numpy(a, b, step).into()),
        1 => (0..3, -3..8, step()).prop_map(|(a, b, step)| Span::range(a..b, step).into()),
        1 => Just(Item::NewAxis),
        1 => Just(Item::Ellipsis),
    ];
    prop::collection::vec(item, 0..4)
        .prop_filter_map("two ellipses", |items| Slice::from_items(items).ok())
}

/// The tensor's error, as the array's operation `op` should report it.
fn reported(error: rankwise::Error, op: &str) -> String {
    error.to_string().replacen("slice", op, 1)
}

fn refusal(error: Error) -> String {
    assert!(matches!(error, Error::Argument(_)), "{error}");
    error.to_string()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(300) })]

    #[test]
    fn a_read_is_a_slice(Twins(array, tensor) in counting_twins(), slices in [slice(), slice(), slice()]) {
        for slice in slices {
            match tensor.try_slice(slice) {
                Ok(expected) => {
                    prop_assert_eq!(array.read(slice).unwrap(), expected);
                    let mut transposed = Tensor::zeros(expected.transpose().shape());
                    array.read_into(&mut transposed.view_mut().transpose(), slice).unwrap();
                    prop_assert_eq!(transposed.transpose(), expected);
                }
                Err(error) => {
                    prop_assert_eq!(refusal(array.read(slice).unwrap_err()), reported(error, "read"));
                }
            }
        }
    }

    #[test]
    fn a_write_is_an_assignment(
        Twins(mut array, mut tensor) in twins(),
        writes in prop::collection::vec((slice(), 0..3), 1..4),
    ) {
        for (round, (slice, kind)) in (1..).zip(writes) {
            let Ok(mut part) = tensor.try_slice_mut(slice) else { continue };
            let source = match kind {
                0 => counting(part.shape(), round * 100_000),
                1 => counting(part.view().slice_with(|axis, extent| ..[extent.min(1), extent][axis % 2]).shape(), round),
                _ => View::scalar(&FILL).to_tensor().into_dyn(),
            };
            part.assign(&source);
            array.write(slice, &source).unwrap();
            prop_assert_eq!(&array.read(t![...]).unwrap(), &tensor);
        }
    }

    #[test]
    fn a_padded_crop_is_the_tensors(
        Twins(array, tensor) in counting_twins(),
        origin in prop::array::uniform4(-14..14_isize),
        lens in prop::array::uniform4(0..16_usize),
    ) {
        let (origin, lens) = (&origin[..tensor.rank()], &lens[..tensor.rank()]);
        let shape = Tensor::<u8, DynRank>::zeros(lens).shape();
        for mode in [PadMode::Constant(7), PadMode::Edge, PadMode::Reflect, PadMode::Symmetric, PadMode::Wrap] {
            let expected = tensor.try_crop_padded(origin, Size::of(shape), mode);
            prop_assert_eq!(array.crop_padded(origin, Size::of(shape), mode), expected.map_err(Error::Argument));
        }
    }
}

axis_names!(Time, Row);

#[test]
fn results_keep_their_static_extents_and_names() -> Result<(), Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    Array::<u16, Rank<3>>::create(path, [100, 2048, 2048], Format::new([2, 1024, 256]))?;
    let (z, x, plane) = (3, 5, Tensor::full(shape![2048, 2048], 9_u16));

    let mut volume = rankwise::zarr::Array::<u16, shape![_, 2048, 2048]>::open(path)?;
    let part: Tensor<u16, shape![64, 1024, 256]> = volume.read(t![z..+64, ::2, x..+256])?;
    volume.write(t![z, .., ..], &plane)?;
    assert_eq!(part[[0, 0, 0]], 0);

    let named = Array::<u16, shape![Time: _, Row: 2048, 2048]>::open(path)?;
    let column: Tensor<u16, shape![Time: 2, 1, Row: 2]> = named.read(t![z..+2, None, ..2, -1])?;
    assert_eq!(column.to_vec(), [9, 9, 0, 0]);
    let tile: Tensor<u16, shape![1, 2, 2]> =
        volume.crop_padded([3, -1, 0], size![1, 2, 2], PadMode::Constant(1))?;
    assert_eq!(tile.to_vec(), [1, 1, 9, 9]);
    Ok(())
}

#[test]
fn threads_write_their_own_chunks_through_clones() {
    let array = Array::<u8, Rank<2>>::create(in_memory(), [4, 6], Format::new([1, 4])).unwrap();
    std::thread::scope(|scope| {
        for row in 0..4_u8 {
            let mut array = array.clone();
            scope.spawn(move || array.write(t![row], &View::scalar(&row)).unwrap());
        }
    });
    assert_eq!(array.read(t![.., 5]).unwrap().to_vec(), [0, 1, 2, 3]);
}

#[test]
fn a_read_follows_symbols_and_never_clamps_below_them() {
    axis_names!(H);
    let mut array =
        Array::<i32, shape![dyn H]>::create(in_memory(), [3], Format::new([2])).unwrap();
    array
        .write(
            t![..],
            &Tensor::from([1, 2, 3]).into_shape::<shape![dyn H]>(),
        )
        .unwrap();
    let inner: Tensor<i32, shape![dyn H - 2]> = array.read(t![1:-1]).unwrap();
    assert_eq!(inner.to_vec(), [2]);
    assert!(array.read(t![2:-2]).is_err());
}
