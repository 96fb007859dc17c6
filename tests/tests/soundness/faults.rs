//! Faults that other tensor libraries have shipped, each as a small input with its right answer.
//! Those in ONNX, ncnn, quantization and files are with the tests of those subjects.

use rankwise::Error;
use rankwise::prelude::*;
use rankwise_tests::counting;

#[test]
fn negative_steps() {
    let x = counting::<Rank<1>>([6]);
    assert!(x.slice(t![1:4:-1]).is_empty());
    assert_eq!(
        (x.slice(t![4:1:-1]).to_vec(), x.slice(t![:3:-1]).to_vec()),
        (vec![4, 3, 2], vec![5, 4])
    );
    assert_eq!(x.slice(t![1..4;-1]).to_vec(), [3, 2, 1]);
}

#[test]
fn bounds_and_axes() {
    let x = counting::<Rank<2>>([3, 2]);
    assert_eq!(x.slice(t![4:5]).extents(), [0, 2]);
    assert!(x.try_slice(t![4..5]).is_err());
    assert_eq!(
        counting(shape![1, 3, 4]).slice(t![..., :2]),
        Tensor::from([[[0, 1], [4, 5], [8, 9]]])
    );
    assert_eq!(
        Tensor::<_, DynRank>::from_fn([2], |index| index.len()).to_vec(),
        [1, 1]
    );
}

#[test]
fn padding_wider_than_the_axis() {
    assert_eq!(
        Tensor::from([1, 2])
            .pad(pad![(2, 0)], PadMode::Reflect)
            .to_vec(),
        [1, 2, 1, 2]
    );
    assert_eq!(
        counting(shape![4])
            .pad(pad![(1, 9)], PadMode::Reflect)
            .to_vec(),
        [1, 0, 1, 2, 3, 2, 1, 0, 1, 2, 3, 2, 1, 0]
    );
    let empty = counting(shape![0, 3]);
    assert_eq!(empty.pad(pad![0, 1], PadMode::Reflect).extents(), [0, 5]);
    assert!(empty.try_pad(pad![1, 0], PadMode::Reflect).is_err());
}

#[test]
fn strides_and_offsets_are_heeded() {
    assert_eq!(
        counting(shape![2, 3])
            .transpose()
            .to_tensor()
            .into_reshaped([6])
            .to_vec(),
        [0, 3, 1, 4, 2, 5]
    );
    assert_eq!(
        Tensor::from([[1, 2, 3], [9, 7, 8]]).slice(t![1:2]).argmax(),
        0
    );
}

#[test]
fn empty_and_zero_sized() {
    let x = counting(shape![3, 3]);
    let empty = x.slice(t![0:0:-1]);
    assert_eq!(empty.extents(), [0, 3]);
    assert_eq!(
        (
            empty.as_ptr(),
            empty.slice(t![.., 2..;-1]).as_ptr(),
            x.slice(t![3.., 3..]).as_ptr()
        ),
        (x.as_ptr(), x.as_ptr(), x.as_ptr())
    );

    let never = Tensor2::<u8>::from_fn([2, 0], |_| unreachable!());
    assert_eq!(never.transpose().iter().next(), None);
    assert_eq!(
        Tensor::full(shape![3], ())
            .tiles([2])
            .map(|(_, tile)| tile.len())
            .collect::<Vec<_>>(),
        [2, 1]
    );
}

#[test]
fn overflowing_and_lying_shapes() {
    assert!(matches!(
        Tensor2::<u8>::from_vec(vec![], [1 << 32, 1 << 32]),
        Err(Error::TooLarge { axis: 1, .. })
    ));
    assert!(matches!(
        View3::<u8>::from_slice(&[], [0, 1 << 40, 1 << 40]),
        Err(Error::TooLarge { axis: 2, .. })
    ));
    assert!(Tensor2::from_vec(vec![1, 2, 3], [2, 2]).is_err());
}

/// The zeroed allocation is a sparse mapping: only the pages that are touched take memory.
#[test]
fn offsets_are_not_32_bit() {
    let item = 740 * 532 * 3;
    let mut buffer = vec![0.0_f32; 456 * item];
    let mut x = ViewMut4::from_slice(&mut buffer, [456, 740, 532, 3]).unwrap();
    x.slice_mut(t![455]).assign(Tensor::from([1.0, 2.0, 3.0]));
    assert_eq!(buffer[2_149_492_800 / 4 - 1..][..4], [0.0, 1.0, 2.0, 3.0]);

    let side = 1 << 16;
    let mut buffer = vec![0_u8; side * (side + 2)];
    let mut x = ViewMut2::from_slice(&mut buffer, [side + 2, side]).unwrap();
    x.slice_mut(t![::side + 1, -200..]).fill(7);
    assert_eq!(
        x.slice(t![::-(side as isize + 1), -201..])
            .pad(pad![1, 0], PadMode::Edge)
            .transpose()
            .to_tensor()
            .sum(),
        7 * 200 * 4
    );
    assert_eq!(buffer[buffer.len() - 201..][..2], [0, 7]);
}

#[test]
fn aliasing() {
    let mut buffer = [0; 9];
    for strides in [[0, 1], [1, 1], [-1, 1], [1, 0]] {
        assert!(
            matches!(
                ViewMut2::from_strided(&mut buffer, [2, 2], strides, 1),
                Err(Error::Aliased { .. })
            ),
            "{strides:?}"
        );
    }
    assert!(ViewMut2::from_strided(&mut buffer, [3, 2], [1, 2], 0).is_err());
    assert!(ViewMut2::from_strided(&mut buffer, [3, 2], [1, -3], 3).is_ok());
    assert!(ViewMut2::from_strided(&mut buffer, [1, 2], [0, 1], 0).is_ok());

    let mut x = counting(shape![4]);
    assert!(
        x.disjoint_slices()
            .slice_mut(t![::2])
            .as_mut_slice()
            .is_none()
    );

    let mut elements = x.slice_mut(t![..3]).into_iter();
    assert!(elements.next().is_some());
    assert!(
        elements.nth(usize::MAX).is_none()
            && elements.next().is_none()
            && elements.next_back().is_none()
    );

    x.copy_within(t![:-1], t![1:]);
    assert_eq!(x.to_vec(), [0, 0, 1, 2]);
}
